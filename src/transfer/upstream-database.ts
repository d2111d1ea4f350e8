// Reads the marks in upstream Decant's database.
import { sql } from "drizzle-orm";
import { selectRows, selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";

export type UpstreamRows = Awaited<ReturnType<typeof readUpstreamRows>>;

const text = (column: string) => sql<string>`cast(ifnull(${sql.raw(column)}, '') as text)`;

export async function readUpstreamRows(db: Db) {
  const tables = await selectValues(db, text("name"), sql`sqlite_schema where type = 'table'`);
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
