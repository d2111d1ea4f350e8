import { DecantError } from "../../errors.ts";
import { plural } from "../../format.ts";
import { planChange } from "../../lifecycle/plan.ts";
import { applyPlan } from "../../lifecycle/state.ts";
import type { Command } from "../command.ts";
import { DRY_RUN_OPTION } from "../confirm.ts";
import { printDryRun, reportDeletion } from "../plan-text.ts";

/** As upstream Decant has it: no sync first, no prompt, and its own JSON, which reports errors too. */
export const sessionRm: Command = {
  arguments: "<id>",
  summary: "Delete one session, as upstream Decant spells it",
  options: [DRY_RUN_OPTION, ["-y, --yes", "Needed when the session has subagents"]],
  examples: ["decant session rm 12 --yes"],

  async run(app) {
    const [typed = ""] = app.words;
    const archive = await app.open();
    const plan = await archive.read((db) => planChange(db, "delete", { ids: [typed], ignore_missing: true }));
    const [id] = plan.selected;
    const facts = id
      ? { session_id: id, descendants: plan.sessions.length - 1 }
      : { session_id: /^\d+$/.test(typed) ? Number(typed) : null };
    const refuse = (error: DecantError) => {
      if (app.isJson) app.printJson({ deleted: false, ...facts, error: error.message });
      return error;
    };
    if (!id) throw refuse(new DecantError("session_not_found", `unknown session id: ${typed}`));
    if (app.has("dry-run"))
      return void (app.isJson
        ? app.printJson({ deleted: false, ...facts, dry_run: true })
        : printDryRun(app, plan));
    if (facts.descendants && !app.has("yes")) {
      throw refuse(
        new DecantError(
          "confirmation_required",
          `session ${id} has ${plural(facts.descendants, "descendant")}; add --yes to delete them too`,
        ),
      );
    }
    const outcome = await applyPlan(archive, plan);
    const exitCode = reportDeletion(app, outcome);
    if (app.isJson) app.printJson({ deleted: true, ...facts, erased: outcome.erased });
    return exitCode;
  },
};
