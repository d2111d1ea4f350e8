import { closeSync, fsyncSync, lstatSync, mkdirSync, openSync, renameSync, rmSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { sql } from "drizzle-orm";
import { DecantError, invalid, messageOf } from "../errors.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../write.ts";
import { type Archive, type Db, pragma } from "./connection.ts";
import { emptyWal } from "./erasure.ts";
import { sqliteCodeOf } from "./failures.ts";
import { companionsOf, sizeOf } from "./files.ts";

// The header's "file format" versions, which are 2 in WAL mode.
const FORMAT_VERSIONS_AT = 18;
const WAL_FORMAT = Buffer.of(2, 2);

const CHECKPOINT_WAIT_MS = 5000;

export const sizeOnDisk = (archive: Archive) => sizeOf(archive.path) + sizeOf(`${archive.path}-wal`);

export async function freelistBytes(db: Db): Promise<number> {
  return Number(await pragma(db, "freelist_count")) * Number(await pragma(db, "page_size"));
}

/** Gives free pages back to the file system. */
export async function vacuum(archive: Archive): Promise<{ size_bytes: number; freed_bytes: number }> {
  const before = sizeOnDisk(archive);
  await archive.outsideTransaction(async (db) => {
    // The working copy is as large as the archive, too much for memory. SQLite unlinks it as it opens it.
    await pragma(db, "temp_store = file");
    await db.run(sql`vacuum`).finally(() => pragma(db, "temp_store = memory"));
  });
  await emptyWal(archive, CHECKPOINT_WAIT_MS);
  const after = sizeOnDisk(archive);
  return { size_bytes: after, freed_bytes: Math.max(0, before - after) };
}

/** Writes one snapshot of the archive to `target`, which must not exist. */
export async function copyDatabase(archive: Archive, target: string): Promise<void> {
  mkdirSync(dirname(target), { recursive: true, mode: PRIVATE_FOLDER });
  const descriptor = openSync(target, "wx", PRIVATE_FILE);
  try {
    await archive.outsideTransaction((db) =>
      db.run(sql`vacuum into ${target}`).catch((error: unknown) => {
        if (!/^SQLITE_(?:FULL|IOERR|CANTOPEN)/.test(sqliteCodeOf(error) ?? "")) throw error;
        const reason = messageOf((error as Error).cause);
        throw new DecantError(
          "io_error",
          `cannot copy the archive to ${target} (${reason}); check that disk's space`,
        );
      }),
    );
    // The copy does not inherit the mode. A pragma would need a second connection, and the client
    // closes one only when it is collected, which keeps Windows from renaming the file.
    writeSync(descriptor, WAL_FORMAT, 0, WAL_FORMAT.length, FORMAT_VERSIONS_AT);
    fsyncSync(descriptor);
  } catch (error) {
    for (const path of [target, `${target}-journal`]) rmSync(path, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

/** A backup gets its name only once it is whole. */
export async function backUp(
  archive: Archive,
  target: string,
): Promise<{ path: string; size_bytes: number }> {
  const exists = (path: string) => lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  const unfinished = `${target}.partial`;
  if (exists(target)) throw invalid(`${target} already exists; a backup never overwrites a file`);
  if (companionsOf(archive.path).includes(target))
    throw invalid(`the archive itself uses the name ${target}; choose another`);
  if (sizeOf(`${target}-wal`) > 0)
    throw invalid(
      `${target}-wal belongs to another database and would damage the backup; choose another name`,
    );
  if (exists(unfinished))
    throw invalid(
      `${unfinished} exists: another backup is running, or was interrupted. If none is running, remove it`,
    );
  await copyDatabase(archive, unfinished);
  renameSync(unfinished, target);
  return { path: target, size_bytes: sizeOf(target) };
}
