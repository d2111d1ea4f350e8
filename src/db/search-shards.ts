// FTS5 forgets a term only when the index is rewritten, or term by term at a cost that grows with the
// index too. So the index is many small tables, and an erasure rewrites only those it touches.
import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { selectValues } from "./bulk.ts";
import { type Db, pragma } from "./connection.ts";

const SHARDS = 64;
// About one commit, so that a first sync writes each table in few pieces.
const BYTES_PER_TURN = 8 << 20;

export const shardTable = (shard: number) => `search_index_${shard}`;

/** Where new sessions go. The shards take turns as the archive grows. */
export async function currentShard(db: Db): Promise<number> {
  const [bytes = 0] = await selectValues(db, sql<number>`total(${session.sizeBytes})`, sql`${session}`);
  return Math.floor(bytes / BYTES_PER_TURN) % SHARDS;
}

/** Each table that was written to keeps its term buffer until the schema is loaded again. */
export const releaseShards = (db: Db) => pragma(db, "writable_schema = reset");

const everyShard = (select: (table: string) => string) =>
  Array.from({ length: SHARDS }, (_, shard) => select(shardTable(shard)));

/** The rows of the index that an FTS5 query matches. */
export async function matchingRowIds(db: Db, match: string): Promise<number[]> {
  const matches = everyShard((table) => `select rowid from ${table} where ${table} match ?1`).join(
    " union all ",
  );
  const { rows } = await db.$client.execute({
    sql: `select json_group_array(rowid) from (${matches})`,
    args: [match],
  });
  return JSON.parse(String(rows[0]?.[0]));
}

/** Every row that some term of the index points at. */
export async function indexedRowIds(db: Db): Promise<number[]> {
  const vocabularies = everyShard(
    (table) =>
      `create virtual table if not exists temp.${table}_terms using fts5vocab(main, ${table}, instance)`,
  );
  for (const statement of vocabularies) await db.$client.execute(statement);
  const rows = everyShard((table) => `select distinct doc from temp.${table}_terms`).join(" union all ");
  return selectValues(db, sql<number>`doc`, sql.raw(`(${rows})`));
}
