// UNION, not UNION ALL: it ends the walk when parents form a cycle.
import { type SQL, sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { among, selectValues, valuesOf } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";

/** The ids in `seeds`, a query in brackets, and those of their descendants. */
export const withDescendants = (seeds: SQL): SQL => sql`(
  with recursive below(id) as (
    select * from ${seeds} union select child.id from session child join below on child.parent_session_id = below.id
  ) select id from below)`;

export const withAncestors = (seeds: SQL): SQL => sql`(
  with recursive above(id) as (
    select * from ${seeds} union
    select child.parent_session_id from session child join above on child.id = above.id
    where child.parent_session_id is not null
  ) select id from above)`;

export const idsWhere = (where: SQL): SQL => sql`(select ${session.id} from ${session} where ${where})`;

/** A top-level session, a subagent whose parent is not stored, or a member of a cycle. */
export const isHead = sql`(${session.parentSessionId} is null or ${session.spawnDepth} is null)`;

/** Leaves out an id that another process has deleted meanwhile. */
export const subtreeOf = (db: Db, ids: number[]): Promise<number[]> =>
  selectValues(db, sql<number>`id`, sql`${withDescendants(idsWhere(among(session.id, ids)))} order by id`);

export const andAncestors = (db: Db, ids: number[]): Promise<number[]> =>
  selectValues(db, sql<number>`id`, withAncestors(valuesOf(ids)));
