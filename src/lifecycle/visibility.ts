import { type SQL, sql } from "drizzle-orm";
import { session, sessionUserState } from "../../drizzle/schema.ts";
import type { Db } from "../db/connection.ts";
import { sameIdentity } from "./identity.ts";
import { withDescendants } from "./tree.ts";

const isArchivedMark = sql`${sessionUserState.state} = 'archived'`;

export const markedIds = sql`(select ${session.id} from ${sessionUserState}
  join ${session} on ${sameIdentity(session, sessionUserState)} where ${isArchivedMark})`;

export const hasOwnMark = sql<number>`exists (select 1 from ${sessionUserState}
  where ${sameIdentity(session, sessionUserState)} and ${isArchivedMark})`;

/** Worked out at read time, so that a child that arrives later is hidden too. */
export const isHidden = sql<number>`${session.id} in ${withDescendants(markedIds)}`;

export const sessionUserStatePredicate = (includeArchived = false): SQL =>
  includeArchived ? sql`true` : sql`not ${isHidden}`;

/** The same, but free when nothing is hidden. */
export async function sessionUserStatePredicateForDatabase(db: Db, includeArchived = false): Promise<SQL> {
  if (includeArchived) return sessionUserStatePredicate(true);
  const { rows } = await db.run(sql`select 1 from ${sessionUserState} where ${isArchivedMark} limit 1`);
  return sessionUserStatePredicate(rows.length === 0);
}
