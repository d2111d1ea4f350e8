import type { Db } from "../db/connection.ts";
import type { SyncReport } from "../shapes.ts";
import { topmost } from "./plan.ts";
import type { Verdicts } from "./rule-matching.ts";
import { setSessionUserState } from "./state.ts";
import { subtreeOf } from "./tree.ts";

export type Applied = Pick<SyncReport, "archived_by_rule" | "deleted_by_rule">;

/** Does what the rules ask for, in the caller's transaction. */
export async function applyVerdicts(db: Db, verdicts: Verdicts): Promise<Applied> {
  const applied = {
    archived_by_rule: await subtreeOf(db, verdicts.archive),
    deleted_by_rule: await subtreeOf(db, verdicts.delete),
  };
  await setSessionUserState(db, await topmost(db, verdicts.archive), "archived");
  await setSessionUserState(db, verdicts.delete, "deleted", { resumable: verdicts.resumable });
  return applied;
}
