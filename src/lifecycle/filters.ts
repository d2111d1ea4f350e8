import { type SQL, sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { among } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import type { Filters } from "../shapes.ts";
import {
  checkFilters,
  cutoffOf,
  foldersNamedBy,
  spellingsOf,
  startOfDay,
  WINDOWS_PATH,
} from "./filter-values.ts";
import { idsWhere, isHead, withAncestors, withDescendants } from "./tree.ts";
import { isHidden, sessionUserStatePredicateForDatabase } from "./visibility.ts";

export interface Scope extends Filters {
  include_archived?: boolean;
}

export const allOf = (conditions: SQL[]): SQL =>
  conditions.length > 0 ? sql`(${sql.join(conditions, sql` and `)})` : sql`true`;

/** In halves, since SQLite limits the depth of an expression. */
export function anyOf(conditions: SQL[]): SQL {
  if (conditions.length < 2) return sql`(${conditions[0] ?? sql`false`})`;
  const half = conditions.length >> 1;
  return sql`(${anyOf(conditions.slice(0, half))} or ${anyOf(conditions.slice(half))})`;
}

/** Checks filters as typed. A rule's folders were resolved when it was added, and keep that meaning. */
function resolved(given: Filters): Filters {
  const filters = checkFilters(given);
  if (filters.project)
    filters.project = [...new Set(filters.project.flatMap((typed) => [typed, ...foldersNamedBy(typed)]))];
  return filters;
}

/** The filters that look at a session's row. A null value matches none of them. */
function rowConditions({ project, tool, model, from, to, older_than }: Filters): SQL[] {
  const conditions: SQL[] = [];
  if (project) conditions.push(isInAnyFolder(project));
  if (tool) conditions.push(sql`${session.tool} = ${tool}`);
  if (model) conditions.push(sql`${session.model} = ${model}`);
  if (from) conditions.push(sql`${session.startedAt} >= ${startOfDay(from)}`);
  if (to) conditions.push(sql`${session.startedAt} < ${startOfDay(to, 1)}`);
  if (older_than) {
    const cutoff = cutoffOf(older_than);
    const activeChildren = idsWhere(
      sql`${session.parentSessionId} is not null and ${session.endedAt} >= ${cutoff}`,
    );
    conditions.push(
      sql`${session.endedAt} < ${cutoff} and ${session.id} not in ${withAncestors(activeChildren)}`,
    );
  }
  return conditions;
}

const isInAnyFolder = (folders: string[]) => anyOf(folders.flatMap(spellingsOf).map(isInFolder));

// A range rather than LIKE or GLOB, in which a folder's name would be a pattern.
function isInFolder(folder: string): SQL {
  const path = session.projectPath;
  const [separator, afterSeparator] =
    WINDOWS_PATH.test(`${folder}\\`) && !folder.includes("/") ? "\\]" : "/0";
  return sql`${path} = ${folder} or (${path} >= ${folder + separator} and ${path} < ${folder + afterSeparator})`;
}

/** Narrows `scope` to the sessions that hold the text or a credential. Reads every block of those in scope. */
async function withContent(db: Db, { contains, has_secret }: Filters, scope: SQL): Promise<SQL> {
  let narrowed = scope;
  if (contains) {
    const { sessionsContaining } = await import("./contains.ts");
    narrowed = among(session.id, await sessionsContaining(db, contains, narrowed));
  }
  if (has_secret) {
    const { sessionsWithSecrets } = await import("../secrets/in-archive.ts");
    narrowed = among(session.id, await sessionsWithSecrets(db, narrowed));
  }
  return narrowed;
}

/** For lists and statistics, and for sessions named by id: each session is judged by itself, except for its project. */
export async function matchEach(db: Db, scope: Scope, within: SQL[] = []): Promise<SQL> {
  const filters = resolved(scope);
  // A subagent often works in another folder, such as a worktree, but for its parent's project.
  const { project, ...own } = filters;
  const inProject = project
    ? [sql`${session.id} in ${withDescendants(idsWhere(isInAnyFolder(project)))}`]
    : [];
  const visibility = filters.archived
    ? isHidden
    : await sessionUserStatePredicateForDatabase(db, scope.include_archived);
  return withContent(db, filters, allOf([...within, ...inProject, ...rowConditions(own), visibility]));
}

/** For a change of state: filters judge the head of each tree. `picks` then choose single sessions inside those trees. */
export function matchHeads(filters: Filters, picks: SQL[] = []): SQL {
  const heads = allOf([isHead, ...rowConditions(filters), ...(filters.archived ? [isHidden] : [])]);
  return picks.length === 0
    ? heads
    : allOf([sql`${session.id} in ${withDescendants(idsWhere(heads))}`, ...picks]);
}

export function matchTrees(db: Db, given: Filters): Promise<SQL> {
  const filters = resolved(given);
  return withContent(db, filters, matchHeads(filters, looksInside(filters) ? [sql`true`] : []));
}

export const looksInside = ({ contains, has_secret }: Filters) => Boolean(contains || has_secret);
