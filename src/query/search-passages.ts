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

// Once for each hit, so it is not built by Drizzle each time.
const FIND_BLOCK = `select b.data, b.size, b.first_seq, cast(b.message_offsets as blob), cast(b.reader_state as blob),
    b.version_id, cast(s.tool as blob)
  from block b indexed by block_messages join file_version v on v.id = b.version_id join session s on s.id = b.session_id
  where b.session_id = ? and b.first_seq <= ? and b.message_count > 0 and v.kind = ? order by b.first_seq desc limit 1`;

export class Passages {
  readonly #db: Db;
  readonly #cache = new Map<string, Cached[]>();
  #cachedBytes = 0;

  constructor(db: Db) {
    this.#db = db;
  }

  async at({ sessionId, seq, rank }: Place): Promise<Passage | undefined> {
    if (rank === Rank.title) return this.#title(sessionId);
    const stored = await this.#blockAt(sessionId, seq, rank === Rank.spill ? "spill" : "transcript");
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
    const { sessionId, seq, rank } = place;
    const stored = MESSAGE_RANKS.includes(rank) && (await this.#blockAt(sessionId, seq, "transcript"));
    if (!stored) return [place];
    return stored.offsets.flatMap((_, at) =>
      MESSAGE_RANKS.map((rank) => ({ sessionId, seq: stored.firstSeq + at, rank })),
    );
  }

  async #title(sessionId: number): Promise<Passage> {
    const {
      rows: [row],
    } = await this.#db.$client.execute({
      sql: "select cast(title as blob), cast(started_at as blob) from session where id = ?",
      args: [sessionId],
    });
    return {
      text: row?.[0] ? decodeText(row[0]) : "",
      role: "other",
      block_type: "title",
      timestamp: row?.[1] ? decodeText(row[1]) : null,
      message_seq: 0,
    };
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

  async #blockAt(sessionId: number, seq: number, kind: string): Promise<Cached | undefined> {
    const key = `${sessionId} ${kind}`;
    const cached = this.#cache
      .get(key)
      ?.findLast(({ firstSeq, offsets }) => firstSeq <= seq && seq < firstSeq + offsets.length);
    if (cached) return cached;
    const {
      rows: [row],
    } = await this.#db.$client.execute({ sql: FIND_BLOCK, args: [BigInt(sessionId), BigInt(seq), kind] });
    if (!row) return undefined;
    const loaded: Cached = {
      bytes: decompress(row[0] as ArrayBuffer, Number(row[1])),
      firstSeq: Number(row[2]),
      offsets: offsetsOf({ messageOffsets: decodeText(row[3]) }),
      readerState: decodeText(row[4]),
      versionId: Number(row[5]),
      tool: decodeText(row[6]) as Tool,
    };
    this.#cachedBytes += loaded.bytes.length;
    if (this.#cachedBytes > CACHED_BYTES) {
      this.#cache.clear();
      this.#cachedBytes = loaded.bytes.length;
    }
    if (!this.#cache.get(key)?.push(loaded)) this.#cache.set(key, [loaded]);
    return loaded;
  }
}
