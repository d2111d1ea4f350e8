import { sessionRelease, sessionUserState } from "../../drizzle/schema.ts";
import { insertRows, overwrite } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { hasIdentity, type Identity } from "./identity.ts";

/** `at` defaults to now; an import passes the time of the original change. */
export type Marked = { tool: string; sourceSessionId: string; at?: string | undefined };

export async function putMarks(db: Db, sessions: Marked[], state: "archived" | "deleted"): Promise<void> {
  const now = new Date().toISOString();
  const rows = sessions.map(({ tool, sourceSessionId, at }) => ({
    tool,
    sourceSessionId,
    state,
    updatedAt: at ?? now,
  }));
  await insertRows(db, sessionUserState, rows, overwrite(sessionUserState.state, sessionUserState.updatedAt));
  await db.delete(sessionRelease).where(hasIdentity(sessionRelease, sessions));
}

export async function dropMarks(db: Db, sessions: Marked[]): Promise<void> {
  await db.delete(sessionUserState).where(hasIdentity(sessionUserState, sessions));
}

/** Takes marks back, and remembers that the user did. */
export async function releaseMarks(
  db: Db,
  sessions: (Identity & Marked)[],
  kind: "unarchived" | "lifted",
): Promise<void> {
  const now = new Date().toISOString();
  await dropMarks(db, sessions);
  const rows = sessions.map(({ tool, sourceSessionId, at }) => ({
    tool,
    sourceSessionId,
    kind,
    releasedAt: at ?? now,
  }));
  await insertRows(db, sessionRelease, rows, overwrite(sessionRelease.kind, sessionRelease.releasedAt));
}
