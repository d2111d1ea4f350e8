import { sql } from "drizzle-orm";
import { selectValues } from "./bulk.ts";
import type { Db } from "./connection.ts";

/** The rows of the index that an FTS5 query matches. */
export const matchingRowIds = (db: Db, match: string): Promise<number[]> =>
  selectValues(db, sql<number>`rowid`, sql`search_index where search_index match ${match}`);

/** Every row that some term of the index points at. */
export async function indexedRowIds(db: Db): Promise<number[]> {
  await db.run(
    sql`create virtual table if not exists temp.indexed_terms using fts5vocab(main, search_index, instance)`,
  );
  return selectValues(db, sql<number>`distinct doc`, sql`temp.indexed_terms`);
}
