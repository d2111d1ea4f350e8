import { existsSync, renameSync, rmSync } from "node:fs";
import { sql } from "drizzle-orm";
import { invalid } from "../errors.ts";
import { Archive, type Db, pragma } from "./connection.ts";
import { emptyWal } from "./erasure.ts";
import { createPrivateFile, sizeOf } from "./files.ts";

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

/** Writes one snapshot of the archive over `target`. */
export async function copyDatabase(archive: Archive, target: string): Promise<void> {
  for (const path of [target, `${target}-journal`]) rmSync(path, { force: true });
  createPrivateFile(target);
  try {
    await archive.outsideTransaction((db) => db.run(sql`vacuum into ${target}`));
    // The copy does not inherit the mode, and opening must not need a write lock to set it.
    const copy = new Archive(target);
    await copy.outsideTransaction((db) => pragma(db, "journal_mode = wal")).finally(() => copy.close());
  } catch (error) {
    rmSync(target, { force: true });
    throw error;
  }
}

/** A backup gets its name only once it is whole. */
export async function backUp(
  archive: Archive,
  target: string,
): Promise<{ path: string; size_bytes: number }> {
  if (existsSync(target)) throw invalid(`${target} already exists; a backup never overwrites a file`);
  const unfinished = `${target}.partial`;
  await copyDatabase(archive, unfinished);
  renameSync(unfinished, target);
  return { path: target, size_bytes: sizeOf(target) };
}
