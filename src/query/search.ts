import { type SQL, sql } from "drizzle-orm";
import { session, shownTitle } from "../../drizzle/schema.ts";
import { among, selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { matchingRowIds } from "../db/search-shards.ts";
import { fold, placeOf, Rank, rankOfRow, rowIdOf, sessionOfRow, splitRowId } from "../db/search-text.ts";
import { matchEach } from "../lifecycle/filters.ts";
import { sessionUserStatePredicateForDatabase } from "../lifecycle/visibility.ts";
import type { Filters, Hit } from "../shapes.ts";
import { Passages, type Place } from "./search-passages.ts";
import { holdsAll, parseQuery, type Query } from "./search-terms.ts";
import { NEWEST_FIRST } from "./sessions.ts";
import { HIDDEN_MARKS, type Marks, snippetOf } from "./snippet.ts";

export interface SearchOptions extends Filters {
  query: string;
  include_subagents?: boolean;
  include_total?: boolean;
  /** Zero means all. */
  limit: number;
  offset?: number;
  marks?: Marks;
}

export interface SearchResult {
  results: Hit[];
  total: number | null;
  total_is_capped: boolean;
  has_more: boolean;
}

const MAX_TOTAL = 1000;
const HITS_PER_TURN = 3;
const CHECKS_ONE_BY_ONE = 200;
const MANY_ROWS = 1000;
const HITS_PER_LOAD = 32;

/** Never shows an archived session, whatever the filters say. */
export async function search(db: Db, options: SearchOptions): Promise<SearchResult> {
  const { offset = 0, include_total, marks = HIDDEN_MARKS } = options;
  const query = parseQuery(options.query);
  const within = [await sessionUserStatePredicateForDatabase(db)];
  if (!options.include_subagents) within.push(sql`${session.isSubagent} = 0`);
  const scope = await matchEach(db, { ...options, include_archived: true }, within);
  const found = query.match
    ? await matchingRowIds(db, query.match)
    : await (await import("./search-scan.ts")).scanForSymbols(db, query.spellings, scope);
  const passages = new Passages(db);
  const isHit = query.needsCheck ? checker(query, found, passages) : async () => true;

  const end = options.limit ? offset + options.limit : Number.POSITIVE_INFINITY;
  const wanted = Math.max(end, include_total && query.needsCheck ? MAX_TOTAL : 0) + 1;
  const rank = async (rowIds: number[], turns: number) => {
    const queues = await queuesOf(db, rowIds, scope);
    const candidates = queues.reduce((sum, queue) => sum + sizeOf(queue), 0);
    const places = await inRankOrder(queues, isHit, { wanted, turns });
    return { places, total: query.needsCheck ? places.length : candidates };
  };
  // For a common word, the first turn's titles and prompts are the whole page, and the rest need not be sorted.
  const spoken =
    found.length > MANY_ROWS
      ? await rank(
          found.filter((id) => rankOfRow(id) <= Rank.prompt),
          1,
        )
      : undefined;
  const isEnough = spoken?.places.length === wanted && (!include_total || spoken.total > MAX_TOTAL);
  const { places, total } = isEnough ? spoken : await rank(found, Number.POSITIVE_INFINITY);

  return {
    results: await describeHits(db, places.slice(offset, end), passages, (text) =>
      snippetOf(text, query, marks),
    ),
    total: include_total ? Math.min(total, MAX_TOTAL) : null,
    total_is_capped: include_total === true && total > MAX_TOTAL,
    has_more: places.length > end,
  };
}

/** The row ids of one session and its subagents, by rank. The earliest is last, so that it can be popped. */
type Queue = number[][];

/** Newest first. Numbers rather than objects, since a common word is in a hundred thousand rows. */
async function queuesOf(db: Db, found: number[], scope: SQL): Promise<Queue[]> {
  const rowIds = new Float64Array(found).sort().reverse();
  const holders: number[] = [];
  for (let at = 0; at < rowIds.length; at++) {
    const id = sessionOfRow(rowIds[at] as number);
    if (id !== holders.at(-1)) holders.push(id);
  }
  const family = sql<string>`coalesce(${session.rootSourceId}, ${session.parentSourceId}, ${session.sourceSessionId})`;
  const rows = await selectRows(
    db,
    { id: session.id, family },
    sql`${session} not indexed where ${among(session.id, holders)} and ${scope} ${NEWEST_FIRST}`,
  );
  const queues = new Map(rows.map((row): [string, Queue] => [row.family, []]));
  const queueOf = new Map(rows.map((row) => [row.id, queues.get(row.family)]));
  for (let at = 0; at < rowIds.length; at++) {
    const rowId = rowIds[at] as number;
    const [queue, rank] = [queueOf.get(sessionOfRow(rowId)), rankOfRow(rowId)];
    if (queue && !queue[rank]?.push(rowId)) queue[rank] = [rowId];
  }
  return [...queues.values()];
}

const sizeOf = (queue: Queue) => queue.reduce((sum, rowIds) => sum + rowIds.length, 0);

/**
 * Sessions take turns, a few hits each, so that none floods a page. Within a turn, what people wrote
 * comes before tool output, and newer sessions before older.
 */
async function inRankOrder(
  all: Queue[],
  isHit: (place: Place) => Promise<boolean>,
  { wanted, turns }: { wanted: number; turns: number },
): Promise<Place[]> {
  const hits: Place[] = [];
  for (let queues = all, left = turns; queues.length > 0 && left-- > 0; queues = queues.filter(sizeOf)) {
    const turn = queues.map((queue) => ({ queue, left: HITS_PER_TURN }));
    for (const rank of Object.values(Rank)) {
      for (const share of turn) {
        const rowIds = share.queue[rank];
        while (share.left > 0 && rowIds?.length) {
          const place = splitRowId(rowIds.pop() as number);
          if (!(await isHit(place))) continue;
          share.left--;
          if (hits.push(place) >= wanted) return hits;
        }
      }
    }
  }
  return hits;
}

const idOf = ({ sessionId, seq, rank }: Place) => rowIdOf(sessionId, placeOf(seq, rank));

/** Checks candidates against their text. A long search settles each block at one visit, rather than load it for every rank. */
function checker(query: Query, rowIds: number[], passages: Passages): (place: Place) => Promise<boolean> {
  const verdicts = new Map<number, boolean>();
  let candidates: Set<number> | undefined;
  return async (place) => {
    if (verdicts.size >= CHECKS_ONE_BY_ONE) candidates ??= new Set(rowIds);
    if (!verdicts.has(idOf(place))) {
      const due = candidates
        ? (await passages.around(place)).filter((one) => candidates?.has(idOf(one)))
        : [place];
      for (const one of due)
        verdicts.set(idOf(one), holdsAll(fold((await passages.at(one))?.text ?? ""), query));
    }
    return verdicts.get(idOf(place)) === true;
  };
}

async function describeHits(
  db: Db,
  places: Place[],
  passages: Passages,
  excerpt: (text: string) => string,
): Promise<Hit[]> {
  const rows = await selectRows(
    db,
    { id: session.id, title: shownTitle, tool: session.tool, project: session.projectPath },
    sql`${session} where ${among(
      session.id,
      places.map(({ sessionId }) => sessionId),
    )}`,
  );
  const sessions = new Map(rows.map((row) => [row.id, row]));
  const hits: Hit[] = [];
  for (const [at, place] of places.entries()) {
    if (at % HITS_PER_LOAD === 0) await passages.load(places.slice(at, at + HITS_PER_LOAD));
    const [owner, passage] = [sessions.get(place.sessionId), await passages.at(place)];
    if (!owner || !passage) continue;
    const { text, message_seq, timestamp, role, block_type } = passage;
    hits.push({
      ...{ session_id: owner.id, session_title: owner.title, tool: owner.tool },
      ...{
        block_id: idOf(place),
        snippet: excerpt(text),
        message_seq,
        timestamp,
      },
      ...{ project: owner.project, role, block_type, href: `/sessions/${owner.id}#message-${message_seq}` },
    });
  }
  return hits;
}
