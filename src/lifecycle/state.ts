import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { among, selectRows, selectValues } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import { finishErasure } from "../db/erasure.ts";
import { freelistBytes } from "../db/maintenance.ts";
import type { Action, Outcome, Plan } from "../shapes.ts";
import type { DeleteOptions } from "./delete.ts";
import { dropMarks, putMarks, releaseMarks } from "./marks.ts";
import { planFor } from "./plan.ts";
import { hasOwnMark, isHidden } from "./visibility.ts";

export type UserState = "visible" | "archived" | "deleted";

const STATE_AFTER: Record<Action, UserState> = {
  archive: "archived",
  unarchive: "visible",
  delete: "deleted",
};

interface StateOptions extends DeleteOptions {
  /** The unarchive only takes back an archiving, and is no wish that rules leave the session alone. */
  isUndo?: boolean | undefined;
}

/** The one way in which a stored session changes state. Runs in the caller's transaction. */
export async function setSessionUserState(
  db: Db,
  ids: number[],
  state: UserState,
  options: StateOptions = {},
): Promise<void> {
  if (ids.length === 0) return;
  if (state === "deleted") {
    await (await import("./delete.ts")).deleteSessionIdentities(db, ids, options);
    return;
  }
  const changing = await selectRows(
    db,
    { tool: session.tool, sourceSessionId: session.sourceSessionId },
    sql`${session} where ${among(session.id, ids)} and ${hasOwnMark} = ${state === "visible"}`,
  );
  if (state === "archived") await putMarks(db, changing, state);
  else await (options.isUndo ? dropMarks(db, changing) : releaseMarks(db, changing, "unarchived"));
}

/**
 * Applies a confirmed plan, all or nothing. Ids are never reused and no filter is matched again, so
 * a sync in between can add nothing but children of what was confirmed.
 */
export async function applyPlan(
  archive: Archive,
  { action, selected, isUndo }: Pick<Plan, "action" | "selected"> & Pick<StateOptions, "isUndo">,
): Promise<Outcome> {
  const plan = await archive.write(async (db) => {
    const current = await planFor(db, action, selected);
    await setSessionUserState(db, selected, STATE_AFTER[action], { isUndo });
    return current;
  });
  return { plan, ...(await completeErasure(archive)) };
}

export async function completeErasure(archive: Archive): Promise<Omit<Outcome, "plan">> {
  const erased = await finishErasure(archive);
  return { erased, freelist_bytes: await archive.read(freelistBytes) };
}

export async function stillHidden(db: Db, ids: number[]): Promise<Set<number>> {
  return new Set(
    await selectValues(db, session.id, sql`${session} where ${among(session.id, ids)} and ${isHidden}`),
  );
}
