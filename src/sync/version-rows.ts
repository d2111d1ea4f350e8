import { eq, getTableColumns, sql } from "drizzle-orm";
import { fileVersion } from "../../drizzle/schema.ts";
import { among, insertRows, overwrite, selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import type { Version } from "../db/versions.ts";

export type VersionRow = Omit<Version, "tail">;

const { tail: _tail, ...FIELDS } = getTableColumns(fileVersion);

export async function loadVersions(db: Db, ids: number[]): Promise<Map<number, VersionRow>> {
  if (ids.length === 0) return new Map();
  const rows = await selectRows(db, FIELDS, sql`${fileVersion} where ${among(fileVersion.id, ids)}`);
  return new Map(rows.map((row) => [row.id, row]));
}

/** Saves versions that now match their files, each with its half-written last line, and makes them the current ones. */
export async function saveCurrentVersions(db: Db, tails: Map<VersionRow, Uint8Array | null>): Promise<void> {
  if (tails.size === 0) return;
  const { layoutPath, size, lineCount, readerState, isCurrent, tail } = fileVersion;
  const rows = [...tails.keys()].map((row) => ({ ...row, isCurrent: true, tail: null }));
  await insertRows(
    db,
    fileVersion,
    rows,
    overwrite(layoutPath, size, lineCount, readerState, isCurrent, tail),
  );
  await db.run(sql`update file_version set is_current = 0 where id in (
    select old.id from file_version latest join file_version old using (session_id, kind, name)
    where ${among(
      sql`latest.id`,
      rows.map(({ id }) => id),
    )} and old.id != latest.id)`);
  for (const [{ id }, data] of tails) {
    if (data)
      await db
        .update(fileVersion)
        .set({ tail: Buffer.from(data) })
        .where(eq(fileVersion.id, id));
  }
}
