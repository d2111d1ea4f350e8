import { rmSync } from "node:fs";
import { and, eq, getTableName } from "drizzle-orm";
import { block, fileRef, fileVersion, meta, session, titleHint, toolCall } from "../../drizzle/schema.ts";
import { DecantError } from "../errors.ts";
import { type Archive, type Db, pragma, WRITE_WAIT_MS } from "./connection.ts";
import { upgradeBackupPath } from "./files.ts";
import { readMeta, writeMeta } from "./meta.ts";

const ERASURE_WAIT_MS = 5000;

// The search index sees to its own tables. The rest, and all indexes, hold only identities, fingerprints and numbers.
const TABLES_WITH_TEXT = [session, fileVersion, block, toolCall, fileRef, titleHint];

export async function clearTextGaps(db: Db): Promise<void> {
  await (await import("./page-gaps.ts")).clearPageGaps(db, TABLES_WITH_TEXT.map(getTableName));
}

/** Ends a deleting transaction. It notes that old pages remain, so that a crash cannot skip their removal. */
export async function requireErasure(db: Db): Promise<void> {
  await clearTextGaps(db);
  await writeMeta(db, "erasure_pending", `${process.pid} ${Date.now()} ${Math.random()}`);
}

/**
 * Removes what a committed deletion left in the WAL and in backups. False if a reader holds on past
 * `waitMs` or the disk is full: the deletion stands either way, so neither is an error.
 */
export function finishErasure(archive: Archive, waitMs = ERASURE_WAIT_MS): Promise<boolean> {
  return removeLeftovers(archive, waitMs).catch((error: unknown) => {
    if (error instanceof DecantError && ["disk_full", "io_error"].includes(error.code)) return false;
    throw error;
  });
}

async function removeLeftovers(archive: Archive, waitMs: number): Promise<boolean> {
  const ticket = await archive.read((db) => readMeta(db, "erasure_pending"));
  if (ticket === undefined) return true;
  const backup = upgradeBackupPath(archive.path);
  for (const path of [backup, `${backup}-journal`]) rmSync(path, { force: true });
  if (!(await emptyWal(archive, waitMs))) return false;
  // Another deletion may have committed since the checkpoint; its ticket has to stay.
  await archive.write((db) =>
    db.delete(meta).where(and(eq(meta.name, "erasure_pending"), eq(meta.value, ticket))),
  );
  return true;
}

/** Moves the WAL into the database and cuts it to nothing. */
export function emptyWal(archive: Archive, waitMs: number): Promise<boolean> {
  return archive.outsideTransaction(async (db) => {
    const deadline = Date.now() + waitMs;
    await pragma(db, `busy_timeout = ${waitMs}`);
    try {
      // SQLite does not wait for another process's checkpoint, so that case is retried here.
      while ((await pragma(db, "wal_checkpoint(truncate)")) !== 0) {
        if (Date.now() >= deadline) return false;
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
      return true;
    } finally {
      await pragma(db, `busy_timeout = ${WRITE_WAIT_MS}`);
    }
  });
}
