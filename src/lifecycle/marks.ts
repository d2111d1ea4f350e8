import { sql } from "drizzle-orm";
import { sessionRelease, sessionUserState } from "../../drizzle/schema.ts";
import { insertRows, overwrite } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { hasIdentity, type Identity, sameIdentity } from "./identity.ts";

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
  if (state === "deleted") await db.delete(sessionRelease).where(hasIdentity(sessionRelease, sessions));
}

/** A later archive mark only covers a release, so that undoing the mark restores it. */
export const isStandingRelease = sql`not exists (select 1 from ${sessionUserState} where ${sameIdentity(sessionUserState, sessionRelease)})`;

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
