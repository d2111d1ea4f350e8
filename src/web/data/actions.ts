// Changes that can be started from more than one view.
import { plural } from "../../format.ts";
import type { Action, Outcome, Plan, Selection, SyncReport } from "../../shapes.ts";
import { sessionCount } from "../labels.ts";
import { refresh } from "./cache.ts";
import { post } from "./http.ts";
import { notice, reportError } from "./notices.ts";
import { createStore } from "./store.ts";

export const byIds = (ids: Iterable<number>): Selection => ({
  ids: [...ids],
  ignore_missing: true,
});

export async function planOf(action: Action, selection: Selection, signal?: AbortSignal): Promise<Plan> {
  return (await post<{ plan: Plan }>("/sessions/batch", { action, selection, dry_run: true }, signal)).plan;
}

export async function applyTo(action: Action, ids: Iterable<number>, undo = false): Promise<Outcome> {
  const outcome = await post<Outcome>("/sessions/batch", { action, selection: byIds(ids), undo });
  void refresh();
  return outcome;
}

/** Says what happened, and offers to undo it. Resolves to whether it worked. */
export async function setArchived(
  ids: Iterable<number>,
  isArchived: boolean,
  isUndo = false,
): Promise<boolean> {
  try {
    const { plan } = await applyTo(isArchived ? "archive" : "unarchive", ids, isUndo);
    notice.set({
      text: `${isArchived ? "Archived" : "Unarchived"} ${sessionCount(plan.sessions)}.`,
      undo: isUndo ? undefined : () => setArchived(plan.selected, !isArchived, true),
    });
    return true;
  } catch (error) {
    reportError(error as Error);
    return false;
  }
}

export interface DeleteRequest {
  selection: Selection;
  onDeleted?: () => void;
}

/** Setting it opens the plan. The shell shows that, so that it outlives the view of what it deletes. */
export const deleteRequest = createStore<DeleteRequest | null>(null);

export function syncNow(): Promise<void> {
  return post<Pick<SyncReport, "ingested" | "failed">>("/sync").then(({ ingested, failed }) => {
    const read = ingested > 0 ? `Synced ${plural(ingested, "file")}.` : "Nothing new to sync.";
    const unread = failed > 0 ? ` ${plural(failed, "file")} could not be read.` : "";
    notice.set({ text: read + unread, isError: failed > 0 });
    void refresh();
  }, reportError);
}
