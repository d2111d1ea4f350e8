// Finds the text behind a row of the search index.
import { sql } from "drizzle-orm";
import { fileVersion, toolCall } from "../../drizzle/schema.ts";
import type { StoredBlock } from "../db/blocks.ts";
import { selectValues } from "../db/bulk.ts";
import { decompress } from "../db/compression.ts";
import type { Db } from "../db/connection.ts";
import { messageAt, offsetsOf } from "../db/messages.ts";
import { Rank, rankOf, spillTextOf, textOf } from "../db/search-text.ts";
import { decodeText } from "../db/text-as-bytes.ts";
import type { Hit, Tool } from "../shapes.ts";
import { isCallOfSpill } from "./spills.ts";

export interface Place {
  sessionId: number;
  seq: number;
  rank: number;
}

export interface Passage extends Pick<Hit, "role" | "block_type" | "timestamp" | "message_seq"> {
  text: string;
}

type Cached = Pick<StoredBlock, "bytes" | "tool" | "readerState" | "firstSeq" | "versionId"> & {
  offsets: number[];
};

const CACHED_BYTES = 16 << 20;
const MESSAGE_RANKS = Object.values(Rank).filter((rank) => rank !== Rank.title && rank !== Rank.spill);

// Run for each candidate of a long search, so they are not built by Drizzle each time.
const FIND_BLOCKS = `select b.data, b.size, b.first_seq, b.version_id, b.session_id,
    cast(b.message_offsets as blob), cast(b.reader_state as blob), cast(s.tool as blob), v.kind = 'spill'
  from block b join file_version v on v.id = b.version_id join session s on s.id = b.session_id
  where b.id in (select (
    select near.id from block near indexed by block_messages join file_version on file_version.id = near.version_id
    where near.session_id = place.value ->> 0 and near.first_seq <= place.value ->> 1 and near.message_count > 0
      and file_version.kind = place.value ->> 2
    order by near.first_seq desc limit 1
  ) from json_each(?) place)`;
const FIND_TITLES = `select id, cast(title as blob), cast(started_at as blob) from session
  where title is not null and id in (select value from json_each(?))`;

const kindOf = (isSpill: boolean) => (isSpill ? "spill" : "transcript");

export class Passages {
  readonly #db: Db;
  readonly #blocks = new Map<string, Cached[]>();
  readonly #titles = new Map<number, Passage>();
  #cachedBytes = 0;

  constructor(db: Db) {
    this.#db = db;
  }

  /** Fetches what these places need at once, which is much quicker than a statement for each. */
  async load(places: Place[]): Promise<void> {
    const isMissing = (place: Place) =>
      place.rank === Rank.title ? !this.#titles.has(place.sessionId) : !this.#blockAt(place);
    if (this.#cachedBytes > CACHED_BYTES && places.some(isMissing)) {
      this.#blocks.clear();
      this.#cachedBytes = 0;
    }
    const { titles, blocks } = Object.groupBy(places.filter(isMissing), ({ rank }) =>
      rank === Rank.title ? "titles" : "blocks",
    );
    if (titles) await this.#loadTitles(titles);
    if (blocks) await this.#loadBlocks(blocks);
  }

  async at(place: Place): Promise<Passage | undefined> {
    const { sessionId, seq, rank } = place;
    await this.load([place]);
    if (rank === Rank.title) return this.#titles.get(sessionId);
    const stored = this.#blockAt(place);
    if (!stored) return undefined;
    if (rank === Rank.spill) return this.#spill(stored);
    const { at, message } = messageAt(stored, stored.offsets[seq - stored.firstSeq] ?? 0);
    const parts = message?.parts.filter((part) => rankOf(message, part) === rank && textOf(part)) ?? [];
    if (!message || !parts[0]) return undefined;
    return {
      text: parts.map(textOf).join("\n"),
      role: message.role,
      block_type: parts[0].type,
      timestamp: at === undefined ? null : new Date(at).toISOString(),
      message_seq: seq,
    };
  }

  /** Every place that is stored in one block with this one, itself included. */
  async around(place: Place): Promise<Place[]> {
    const { sessionId, rank } = place;
    await this.load([place]);
    const stored = MESSAGE_RANKS.includes(rank) && this.#blockAt(place);
    if (!stored) return [place];
    return stored.offsets.flatMap((_, at) =>
      MESSAGE_RANKS.map((rank) => ({ sessionId, seq: stored.firstSeq + at, rank })),
    );
  }

  async #spill({ bytes, versionId }: Cached): Promise<Passage> {
    const [seq] = await selectValues(
      this.#db,
      toolCall.resultSeq,
      sql`${fileVersion} join ${toolCall} on ${isCallOfSpill} where ${fileVersion.id} = ${versionId}`,
    );
    return {
      text: spillTextOf(bytes),
      role: "tool",
      block_type: "tool_result",
      timestamp: null,
      message_seq: seq ?? 0,
    };
  }

  #blockAt({ sessionId, seq, rank }: Place): Cached | undefined {
    return this.#blocks
      .get(`${sessionId} ${kindOf(rank === Rank.spill)}`)
      ?.findLast(({ firstSeq, offsets }) => firstSeq <= seq && seq < firstSeq + offsets.length);
  }

  async #loadTitles(places: Place[]): Promise<void> {
    const ids = JSON.stringify(places.map(({ sessionId }) => sessionId));
    const { rows } = await this.#db.$client.execute({ sql: FIND_TITLES, args: [ids] });
    for (const row of rows) {
      this.#titles.set(Number(row[0]), {
        text: decodeText(row[1]),
        role: "other",
        block_type: "title",
        timestamp: row[2] ? decodeText(row[2]) : null,
        message_seq: 0,
      });
    }
  }

  async #loadBlocks(places: Place[]): Promise<void> {
    const wanted = places.map(({ sessionId, seq, rank }) => [sessionId, seq, kindOf(rank === Rank.spill)]);
    const { rows } = await this.#db.$client.execute({ sql: FIND_BLOCKS, args: [JSON.stringify(wanted)] });
    for (const row of rows) {
      const loaded: Cached = {
        bytes: decompress(row[0] as ArrayBuffer, Number(row[1])),
        firstSeq: Number(row[2]),
        versionId: Number(row[3]),
        offsets: offsetsOf({ messageOffsets: decodeText(row[5]) }),
        readerState: decodeText(row[6]),
        tool: decodeText(row[7]) as Tool,
      };
      this.#cachedBytes += loaded.bytes.length;
      const key = `${row[4]} ${kindOf(row[8] === 1)}`;
      if (!this.#blocks.get(key)?.push(loaded)) this.#blocks.set(key, [loaded]);
    }
  }
}
