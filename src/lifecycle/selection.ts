import { type SQL, sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { among, selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { invalid } from "../errors.ts";
import type { Selection } from "../shapes.ts";
import { hasFilters } from "./filter-values.ts";
import { matchEach, matchTrees } from "./filters.ts";
import { checkIds, resolveIds } from "./ids.ts";

/** Refuses what is empty or contradictory. Needs no archive, so it can run before a sync. */
export function checkSelection(selection: Selection): void {
  if (selection.ids) checkIds(selection.ids);
  if (!hasFilters(selection) && !selection.all && !selection.ids) {
    throw invalid("nothing is selected; give ids, a filter, or --all");
  }
  if (selection.all && selection.ids) throw invalid("give ids or --all, not both");
}

/** The sessions that a selection names or matches, archived ones included. Descendants are not added. */
export async function select(db: Db, selection: Selection): Promise<number[]> {
  checkSelection(selection);
  return selectValues(
    db,
    session.id,
    sql`${session} where ${await conditionOf(db, selection)} order by ${session.id}`,
  );
}

async function conditionOf(db: Db, selection: Selection): Promise<SQL> {
  if (!selection.ids) return hasFilters(selection) ? matchTrees(db, selection) : sql`true`;
  const named = await resolveIds(db, selection.ids, selection.ignore_missing);
  return matchEach(db, { ...selection, include_archived: true }, [among(session.id, named)]);
}
