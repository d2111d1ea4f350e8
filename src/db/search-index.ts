import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import type { StoredBlock } from "./blocks.ts";
import { among, selectRows, tuples } from "./bulk.ts";
import type { Db } from "./connection.ts";
import { messageAt, offsetsOf } from "./messages.ts";
import { clearPageGaps } from "./page-gaps.ts";
import { shardTable } from "./search-shards.ts";
import {
  type IndexRow,
  indexRowsOf,
  placeOf,
  Rank,
  rowIdOf,
  spillRowOf,
  splitRowId,
  titleRowOf,
} from "./search-text.ts";

export type Posting = [rowId: number, body: string];

const ROWS_PER_STATEMENT = 8000;

export const postingsOf = (sessionId: number, firstSeq: number, rows: IndexRow[]): Posting[] =>
  rows.map(({ place, body }) => [rowIdOf(sessionId, placeOf(firstSeq, 0) + place), body]);

export const titlePostingOf = (sessionId: number, title: string) =>
  postingsOf(sessionId, 0, [titleRowOf(title)]);

export function storedIndexRows(stored: StoredBlock): IndexRow[] {
  if (stored.kind === "spill") return [spillRowOf(stored.bytes)];
  return offsetsOf(stored).flatMap((start, seq) => {
    const { message } = messageAt(stored, start);
    return message ? indexRowsOf(message, seq) : [];
  });
}

/** Sorts items under the tables that index their sessions. */
async function byTable<T>(db: Db, items: T[], sessionOf: (item: T) => number): Promise<Map<string, T[]>> {
  if (items.length === 0) return new Map();
  const where = among(session.id, new Set(items.map(sessionOf)));
  const rows = await selectRows(
    db,
    { id: session.id, shard: session.indexShard },
    sql`${session} where ${where}`,
  );
  const tables = new Map(rows.map(({ id, shard }) => [id, shardTable(shard)]));
  return Map.groupBy(items, (item) => tables.get(sessionOf(item)) as string);
}

export async function addPostings(db: Db, all: Posting[]): Promise<void> {
  for (const [table, postings] of await byTable(db, all, ([rowId]) => splitRowId(rowId).sessionId)) {
    // FTS5 writes a segment whenever a row id goes down.
    postings.sort(([a], [b]) => a - b);
    for (let start = 0; start < postings.length; start += ROWS_PER_STATEMENT) {
      const group = postings.slice(start, start + ROWS_PER_STATEMENT);
      await db.$client.execute({
        sql: `insert into ${table} (rowid, body) values ${Array(group.length).fill("(?, ?)").join()}`,
        args: group.flatMap(([rowId, body]) => [BigInt(rowId), body]),
      });
    }
  }
}

type RowRange = [first: number, last: number];

/** Returns the tables that it changed, which keep the terms until they are rewritten. */
async function removeRows(db: Db, all: RowRange[]): Promise<string[]> {
  const tables = await byTable(db, all, ([first]) => splitRowId(first).sessionId);
  for (const [table, ranges] of tables) {
    await db.run(sql`delete from ${sql.raw(table)} where rowid in (
      select id from (${tuples(ranges)}) cross join ${sql.raw(`${table}_docsize`)} on id between c0 and c1)`);
  }
  return [...tables.keys()];
}

export async function removeTitlePostings(db: Db, sessionIds: number[]): Promise<void> {
  await removeRows(
    db,
    sessionIds.map((id) => [rowIdOf(id, placeOf(0, Rank.title)), rowIdOf(id, placeOf(0, Rank.title))]),
  );
}

/** Takes every term of these sessions out of the index, and leaves no trace of them. */
export async function eraseFromIndex(db: Db, sessionIds: number[]): Promise<void> {
  await rewrite(
    db,
    await removeRows(
      db,
      sessionIds.map((id) => [rowIdOf(id, 0), rowIdOf(id + 1, 0) - 1]),
    ),
  );
}

/** The same for single blocks of saved output. */
export async function eraseSpillRows(
  db: Db,
  blocks: { sessionId: number; firstSeq: number }[],
): Promise<void> {
  const rowIds = blocks.map(({ sessionId, firstSeq }) => rowIdOf(sessionId, placeOf(firstSeq, Rank.spill)));
  await rewrite(
    db,
    await removeRows(
      db,
      rowIds.map((rowId) => [rowId, rowId]),
    ),
  );
}

/** Leaves no trace of the titles that these sessions used to have. */
export async function eraseFormerTitles(db: Db, sessionIds: number[]): Promise<void> {
  await rewrite(db, [...(await byTable(db, sessionIds, (id) => id)).keys()]);
}

async function rewrite(db: Db, tables: string[]): Promise<void> {
  for (const table of tables) await db.$client.execute(`insert into ${table} (${table}) values ('optimize')`);
  await clearPageGaps(
    db,
    tables.flatMap((table) => [`${table}_data`, `${table}_idx`]),
  );
}
