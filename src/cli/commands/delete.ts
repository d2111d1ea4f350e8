import { maskTitles } from "../../lifecycle/masking.ts";
import { planChange } from "../../lifecycle/plan.ts";
import { checkSelection } from "../../lifecycle/selection.ts";
import { applyPlan } from "../../lifecycle/state.ts";
import type { Command } from "../command.ts";
import { CONFIRM_OPTIONS, confirm } from "../confirm.ts";
import { countOf, describePlan, planJson, printDryRun, reportDeletion } from "../plan-text.ts";
import { noteIgnoredIds, SELECTION_OPTIONS, selectionOf } from "../selection.ts";

export const deleteCommand: Command = {
  arguments: "[...ids]",
  summary: "Erase sessions and their subagents from the archive, for good",
  options: [
    ...SELECTION_OPTIONS,
    ["--with-copies", "Also delete the sessions that hold copies of their records"],
    ...CONFIRM_OPTIONS,
  ],
  examples: [
    "decant delete 12",
    "decant delete --project ~/clients/acme --dry-run",
    "decant delete --contains-file leaked-key.txt --with-copies --yes",
    "decant ls -q --limit 0 --tool codex | decant delete - --yes",
  ],

  async run(app) {
    const selection = { ...(await selectionOf(app)), with_copies: app.has("with-copies") };
    checkSelection(selection);
    const archive = await app.open("changing");
    await noteIgnoredIds(app, archive, selection);
    const plan = await archive.read((db) => planChange(db, "delete", selection));
    if (app.has("dry-run")) return void printDryRun(app, plan);
    if (plan.sessions.length === 0) app.note(describePlan(plan));
    else confirm(app, describePlan(plan), `Delete ${countOf(plan)} for good?`);
    const outcome = await applyPlan(archive, plan);
    const exitCode = reportDeletion(app, { ...outcome, plan: maskTitles(outcome.plan, selection) });
    if (app.isJson) app.printJson(planJson(outcome.plan, { dryRun: false, erased: outcome.erased }));
    return exitCode;
  },
};
