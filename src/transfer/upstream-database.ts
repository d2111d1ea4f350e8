// Reads the marks in upstream Decant's database, in place and without changing a byte of its files.
import { existsSync, realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/libsql/sqlite3";
import { selectRows, selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { sizeOf } from "../db/files.ts";

const BUSY_WAIT_MS = 5000;

export type UpstreamRows = Awaited<ReturnType<typeof readRows>>;

export async function readUpstreamRows(file: string): Promise<UpstreamRows> {
  const path = realpathSync(file);
  // The client's URL cannot carry SQLite's parameters, but an attached database's can.
  const client = createClient({ url: ":memory:", timeout: BUSY_WAIT_MS });
  try {
    const { parameters, lockingMode } = readOnlyAccess(path);
    await client.execute(`pragma locking_mode = ${lockingMode}`);
    await client.execute("attach ? as upstream", [`${pathToFileURL(path).href}?mode=ro&${parameters}`]);
    await client.execute("pragma trusted_schema = off");
    const snapshot = await client.transaction("deferred");
    const rows = await readRows(drizzle({ client: snapshot as typeof client & typeof snapshot }));
    snapshot.close();
    await client.execute("detach upstream");
    return rows;
  } finally {
    client.close();
  }
}

/** A plain read-only connection would still create the `-wal` and `-shm` files, and write to the latter. */
function readOnlyAccess(path: string) {
  if (existsSync(`${path}-wal`) && existsSync(`${path}-shm`))
    return { parameters: "readonly_shm=1", lockingMode: "normal" };
  if (sizeOf(`${path}-wal`) === 0) return { parameters: "immutable=1", lockingMode: "normal" };
  // A copy that came without its `-shm`. Nothing has it open, and this mode indexes the WAL in memory.
  return {
    parameters: `vfs=${process.platform === "win32" ? "win32" : "unix"}-none`,
    lockingMode: "exclusive",
  };
}

const text = (column: string) => sql<string>`cast(ifnull(${sql.raw(column)}, '') as text)`;

async function readRows(db: Db) {
  const tables = await selectValues(db, text("name"), sql`upstream.sqlite_schema where type = 'table'`);
  if (tables.includes("__drizzle_migrations") && tables.includes("tombstone"))
    throw new Error("it is a Decant archive; import what `decant --db FILE state export` writes");
  if (!["session_user_state", "session", "ingest_source"].every((name) => tables.includes(name)))
    throw new Error("it is not upstream Decant's database, or is from a release that had no marks");
  const identity = { tool: text("tool"), id: text("source_session_id") };
  return {
    marks: await selectRows(
      db,
      { ...identity, state: text("state"), at: text("updated_at"), path: text("source_path") },
      sql`session_user_state left join session using (tool, source_session_id)`,
    ),
    sources: await selectRows(
      db,
      { tool: text("tool"), path: text("path"), status: text("status"), at: text("last_ingested_at") },
      sql`ingest_source`,
    ),
    /** The spawn ids of the subagents that upstream still holds. */
    liveSpawnIds: await selectValues(
      db,
      sql<string>`json_array(raw_meta ->> 'sessionId', spawn_tool_use_id)`,
      sql`session where spawn_tool_use_id is not null and json_valid(raw_meta)`,
    ),
  };
}
