import { existsSync, realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { type Client, createClient } from "@libsql/client/sqlite3";
import { drizzle } from "drizzle-orm/libsql/sqlite3";
import type { Db } from "./connection.ts";
import { sizeOf } from "./files.ts";

const BUSY_WAIT_MS = 5000;

/**
 * Reads one snapshot of a database, its WAL included, without creating a file or changing a byte.
 * Not for one that this process opens otherwise too: closing it can drop that connection's locks.
 */
export async function readUntouched<T>(file: string, work: (db: Db) => Promise<T>): Promise<T> {
  const path = realpathSync(file);
  const { parameter, lockingMode } = accessTo(path);
  // The client refuses SQLite's parameters in its own URL, but passes on a path that is a URI.
  const uri = `${pathToFileURL(path).href}?mode=ro&${parameter}`;
  const client = createClient({
    url: `file:${encodeURIComponent(uri)}`,
    concurrency: 1,
    timeout: BUSY_WAIT_MS,
  });
  try {
    await client.execute(`pragma locking_mode = ${lockingMode}`);
    await client.execute("pragma trusted_schema = off");
    const snapshot: unknown = await client.transaction("deferred");
    return await work(drizzle({ client: snapshot as Client }));
  } finally {
    client.close();
  }
}

/** A plain read-only connection would still create the `-wal` and `-shm` files, and write to the latter. */
function accessTo(path: string) {
  if (existsSync(`${path}-wal`) && existsSync(`${path}-shm`))
    return { parameter: "readonly_shm=1", lockingMode: "normal" };
  if (sizeOf(`${path}-wal`) === 0) return { parameter: "immutable=1", lockingMode: "normal" };
  // A copy that came without its `-shm`. Nothing has it open, and this mode indexes the WAL in memory.
  const system = process.platform === "win32" ? "win32" : "unix";
  return { parameter: `vfs=${system}-none`, lockingMode: "exclusive" };
}
