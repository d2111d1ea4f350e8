import { plural } from "../../format.ts";
import { planChange } from "../../lifecycle/plan.ts";
import { checkSelection } from "../../lifecycle/selection.ts";
import { applyPlan, stillHidden } from "../../lifecycle/state.ts";
import type { App } from "../app.ts";
import type { Command } from "../command.ts";
import { DRY_RUN_OPTION } from "../confirm.ts";
import { countOf, planJson, printDryRun } from "../plan-text.ts";
import { noteIgnoredIds, SELECTION_OPTIONS, selectionOf } from "../selection.ts";

const OPTIONS: Command["options"] = [
  ...SELECTION_OPTIONS,
  DRY_RUN_OPTION,
  ["-y, --yes", "Accepted for scripts; this command never asks"],
];

async function change(app: App, action: "archive" | "unarchive"): Promise<void> {
  const selection = await selectionOf(app);
  checkSelection(selection);
  const archive = await app.open("changing");
  await noteIgnoredIds(app, archive, selection);
  const proposed = await archive.read((db) => planChange(db, action, selection));
  if (app.has("dry-run")) return printDryRun(app, proposed);
  const { plan } = await applyPlan(archive, proposed);
  if (app.isJson) app.printJson(planJson(plan, { dryRun: false }));
  if (action === "archive") return app.note(`Archived ${countOf(plan)}.`);
  const hidden = await archive.read((db) =>
    stillHidden(
      db,
      plan.sessions.map(({ id }) => id),
    ),
  );
  app.note(`Unarchived ${countOf({ sessions: plan.sessions.filter(({ id }) => !hidden.has(id)) })}.`);
  if (hidden.size > 0) {
    app.note(
      `Still hidden, by another mark on them or on a parent: ${plural(hidden.size, "session")} (\`decant ls --archived\`).`,
    );
  }
}

export const archiveCommand: Command = {
  arguments: "[...ids]",
  summary: "Hide sessions and their subagents from lists, statistics and search",
  options: OPTIONS,
  examples: ["decant archive 12 13", "decant archive --older-than 90d --dry-run"],
  run: (app) => change(app, "archive"),
};

export const unarchiveCommand: Command = {
  arguments: "[...ids]",
  summary: "Show archived sessions again",
  options: OPTIONS,
  examples: ["decant unarchive 12", "decant unarchive --project ~/work/api"],
  run: (app) => change(app, "unarchive"),
};
