import { onTestFinished } from "vitest";
import { openArchive } from "../../src/db/open.ts";
import { planChange } from "../../src/lifecycle/plan.ts";
import { applyPlan } from "../../src/lifecycle/state.ts";
import { agentRoots } from "../../src/sync/roots.ts";
import { sync } from "../../src/sync/sync.ts";

/** A world's archive, opened in this process: for tests that act between two steps, or take many. */
export async function openInProcess(world, { isKept = false } = {}) {
  const archive = await openArchive(world.db);
  if (!isKept) onTestFinished(() => archive.close());
  const plan = (action, selection) => archive.read((db) => planChange(db, action, selection));
  return {
    archive,
    plan,
    sync: (options = {}) => sync(archive, { roots: agentRoots(world.env), ...options }),
    change: async (action, selection) => applyPlan(archive, await plan(action, selection)),
  };
}
