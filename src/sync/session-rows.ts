import { getTableColumns, getTableName, sql } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { session } from "../../drizzle/schema.ts";
import { insertRows, overwrite, selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { hasIdentity, type Identity, identityKey } from "../lifecycle/identity.ts";
import type { Header } from "../sources/types.ts";

export type SessionRow = typeof session.$inferSelect;

const COLUMNS = getTableColumns(session);
const { id: _id, tool: _tool, sourceSessionId: _sourceSessionId, ...CHANGING } = COLUMNS;
const BLANK = Object.fromEntries(
  Object.entries(COLUMNS).map(([field, column]) => [field, column.default ?? null]),
);
const HEADER_FIELDS = [
  "rootSourceId",
  "parentSourceId",
  "spawnToolUseId",
  "spawnName",
  "agentId",
  "agentType",
  "description",
] as const;

/** By identity. */
export async function loadSessions(db: Db, identities: Identity[]): Promise<Map<string, SessionRow>> {
  const rows = await selectRows(db, COLUMNS, sql`${session} where ${hasIdentity(session, identities)}`);
  return new Map(rows.map((row) => [identityKey(row), row]));
}

export const saveSessions = (db: Db, rows: SessionRow[]) =>
  insertRows(db, session, rows, `(id) ${overwrite(...Object.values(CHANGING))}`);

export const newSession = (id: number, { tool, sourceSessionId }: Identity) =>
  ({ ...BLANK, id, tool, sourceSessionId, spawnDepth: 0 }) as SessionRow;

/** True if the header says something new. */
export function applyHeader(row: SessionRow, header: Header): boolean {
  const changed = HEADER_FIELDS.filter(
    (field) => header[field] !== undefined && header[field] !== row[field],
  );
  for (const field of changed) row[field] = header[field] ?? null;
  row.isSubagent ||= header.isSubagent;
  return changed.length > 0;
}

/** The highest id that an AUTOINCREMENT table has ever given. */
export async function lastIdOf(db: Db, table: SQLiteTable): Promise<number> {
  const { rows } = await db.run(sql`select seq from sqlite_sequence where name = ${getTableName(table)}`);
  return Number(rows[0]?.[0] ?? 0);
}
