// What the archive remembers of each file it has read.
import { getTableColumns, sql } from "drizzle-orm";
import { ingestSource, type SourceStatus } from "../../drizzle/schema.ts";
import { among, insertRows, overwrite, selectRows, selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import type { SourceFile } from "./discover.ts";

export type SourceRecord = typeof ingestSource.$inferSelect;

const { path, ...DETAILS } = getTableColumns(ingestSource);

export async function changedFiles(db: Db, files: SourceFile[]): Promise<SourceFile[]> {
  const lines = await selectValues(
    db,
    sql<string>`${ingestSource.stamp} || ' ' || ${path}`,
    sql`${ingestSource}`,
  );
  const unchanged = new Set(lines);
  return files.filter((file) => !unchanged.has(`${file.stamp} ${file.path}`));
}

export async function loadSources(db: Db, paths: string[]): Promise<Map<string, SourceRecord>> {
  const rows = await selectRows(db, { path, ...DETAILS }, sql`${ingestSource} where ${among(path, paths)}`);
  return new Map(rows.map((row) => [row.path, row]));
}

export const saveSources = (db: Db, records: SourceRecord[]) =>
  insertRows(db, ingestSource, records, overwrite(...Object.values(DETAILS)));

export const recordOf = ({ path, tool, stamp }: SourceFile, status: SourceStatus): SourceRecord => ({
  ...{ path, tool, stamp, status },
  ...{ sessionId: null, versionId: null },
});

const isWaiting = sql`${ingestSource.sessionId} is null and ${ingestSource.status} = 'waiting'`;

/** Has the files that wait for a session read again, by this sync or, if it is killed, by the next. */
export async function wakeWaiting(db: Db): Promise<void> {
  await db.update(ingestSource).set({ stamp: null }).where(isWaiting);
}

export async function wokenPaths(db: Db): Promise<Set<string>> {
  return new Set(
    await selectValues(db, path, sql`${ingestSource} where ${isWaiting} and ${ingestSource.stamp} is null`),
  );
}
