import { DecantError } from "../errors.ts";
import { connect, WRITE_WAIT_MS } from "./connection.ts";
import { explainFailure, sqliteCodeOf } from "./failures.ts";
import { createPrivateFile, lockPath } from "./files.ts";

export type Release = () => void;

/**
 * Takes the lock that syncs and upgrades share, or returns undefined after `waitMs`.
 * It is SQLite's lock on an empty file, so the system frees it when its holder is killed.
 */
export async function tryLock(archivePath: string, waitMs: number): Promise<Release | undefined> {
  const path = lockPath(archivePath);
  createPrivateFile(path);
  const client = connect(path, waitMs);
  try {
    await client.execute("pragma journal_mode = memory");
    const transaction = await client.transaction("write");
    return () => {
      transaction.close();
      client.close();
    };
  } catch (error) {
    client.close();
    if (sqliteCodeOf(error)?.startsWith("SQLITE_BUSY")) return undefined;
    throw explainFailure(error, path);
  }
}

export async function lock(archivePath: string): Promise<Release> {
  const release = await tryLock(archivePath, WRITE_WAIT_MS);
  if (release) return release;
  throw new DecantError("archive_locked", `another process is still syncing or upgrading ${archivePath}`);
}
