import { plural } from "../../format.ts";
import { listSome } from "../../lifecycle/ids.ts";
import { absolutePath } from "../../paths.ts";
import { inertJson, inertLine } from "../../text.ts";
import { exportState } from "../../transfer/export.ts";
import { loadState, refuseToOverwrite } from "../../transfer/files.ts";
import type { ImportPlan } from "../../transfer/import.ts";
import {
  countEntries,
  formatState,
  MAX_ENTRIES,
  MAX_STATE_BYTES,
  type RuleEntry,
} from "../../transfer/state-file.ts";
import { writePrivately } from "../../write.ts";
import type { Command } from "../command.ts";
import { CONFIRM_OPTIONS, confirm } from "../confirm.ts";
import { countOf, describePlan, listed, planJson, reportDeletion } from "../plan-text.ts";
import { rootsOf } from "../syncing.ts";
import { describeFilters } from "./rules.ts";

export const stateExport: Command = {
  summary: "Write the archive marks, tombstones and rules, for another archive to import",
  options: [["--out <file>", "Write this file, rather than print"]],
  examples: ["decant state export --out ~/Sync/laptop.json", "decant state export > state.json"],

  async run(app) {
    const typed = app.value("out");
    const path = typed === undefined || typed === "-" ? undefined : absolutePath(typed);
    if (path) await refuseToOverwrite(path);
    const state = await (await app.open()).read(exportState);
    const text = inertJson(formatState(state));
    if (Buffer.byteLength(text) >= MAX_STATE_BYTES || countEntries(state) > MAX_ENTRIES)
      app.warn("warning: the state is too large to import; carry the archive over with `decant db backup`");
    if (!path) return app.print(text);

    await writePrivately(path, [text, "\n"]);
    const [marks, tombstones] = [state.marks.length, state.tombstones.length];
    const rules = state.rules.filter((rule) => rule.state === "added").length;
    if (app.isJson) app.printJson({ path, marks, tombstones, rules });
    app.note(
      `Wrote ${plural(marks, "mark")}, ${plural(tombstones, "tombstone")} and ${plural(rules, "rule")} to ${path}.`,
    );
  },
};

export const stateImport: Command = {
  arguments: "<file>",
  summary: "Merge in a state file, or the marks in upstream Decant's database",
  options: CONFIRM_OPTIONS,
  examples: [
    "decant state import ~/Sync/laptop.json --dry-run",
    "decant state import ~/.decant/decant.db",
    "ssh laptop decant state export | decant state import - --yes",
  ],

  async run(app) {
    const [typed = ""] = app.words;
    const { state, unplaced } = await loadState(typed === "-" ? typed : absolutePath(typed), rootsOf(app));
    if (unplaced.length > 0) {
      app.warn(
        `warning: left out ${plural(unplaced.length, "mark")} on a subagent whose file is not known: ` +
          `${inertLine(listSome(unplaced))}. Import again once the file is here`,
      );
    }
    const { applyImport, previewImport } = await import("../../transfer/import.ts");
    // No sync first: it would store the text of the sessions that the file deletes.
    const archive = await app.open();
    const preview = await previewImport(archive, state);
    if (app.has("dry-run")) {
      if (app.isJson) app.printJson(importJson(preview, { dryRun: true }));
      else app.print(describeImport(preview));
      return void app.note("Dry run: nothing was changed.");
    }
    if (isNews(preview)) confirm(app, describeImport(preview), questionOf(preview));

    const { plan, ...erasure } = await applyImport(archive, state, preview);
    app.note(isNews(plan) ? ["Imported:", ...describeChanges(plan)] : NOTHING_NEW);
    const exitCode = reportDeletion(app, { plan: plan.delete, ...erasure });
    if (app.isJson) app.printJson(importJson(plan, { dryRun: false, erased: erasure.erased }));
    return exitCode;
  },
};

const NOTHING_NEW = "Nothing new to import.";

const isNews = (plan: ImportPlan) =>
  plan.delete.sessions.length > 0 || Object.values(plan.changes).some((list) => list.length > 0);

const questionOf = (plan: ImportPlan) =>
  plan.delete.sessions.length > 0 ? `Import, and delete ${countOf(plan.delete)} for good?` : "Import?";

function describeChanges({ changes }: ImportPlan): string[] {
  const count = ({ length }: unknown[], noun: string, remark = "") =>
    length > 0 ? [`  ${plural(length, noun)}${remark}`] : [];
  // Never cut short: each of them goes on acting at every sync.
  const rules = (list: RuleEntry[], heading: string) =>
    list.map(({ action, filters }) => `  ${heading}: ${action} ${inertLine(describeFilters(filters))}`);
  return [
    ...count(changes.archived, "archive mark"),
    ...count(changes.unarchived, "unarchive"),
    ...count(changes.deleted, "tombstone"),
    ...count(changes.spawn_ids, "spawn tombstone"),
    ...count(changes.resumed, "resumed session", ", whose earlier records stay out"),
    ...count(changes.lifted, "lift", ", which the next sync may read again:"),
    ...listed(changes.lifted.map(({ source_session_id }) => `  ${source_session_id}`)),
    ...rules(changes.rules_added, "new rule"),
    ...rules(changes.rules_removed, "removed rule"),
  ];
}

function describeImport(plan: ImportPlan): string[] {
  if (!isNews(plan)) return [NOTHING_NEW];
  const plans = [plan.archive, plan.unarchive, plan.delete].filter(({ sessions }) => sessions.length > 0);
  const effects = plans.length > 0 ? plans.flatMap(describePlan) : ["No stored session is affected now."];
  return ["Import:", ...describeChanges(plan), ...effects];
}

function importJson(plan: ImportPlan, outcome: { dryRun: boolean; erased?: boolean }) {
  const { spawn_ids, rules_added, rules_removed, ...sessions } = plan.changes;
  const identities = Object.entries(sessions).map(([kind, entries]) => [
    kind,
    entries.map(({ tool, source_session_id }) => ({ tool, source_session_id })),
  ]);
  const terms = (rules: RuleEntry[]) => rules.map(({ action, filters }) => ({ action, filters }));
  return {
    dry_run: outcome.dryRun,
    changes: {
      ...Object.fromEntries(identities),
      spawn_ids,
      rules_added: terms(rules_added),
      rules_removed: terms(rules_removed),
    },
    archive: planJson(plan.archive, outcome),
    unarchive: planJson(plan.unarchive, outcome),
    delete: planJson(plan.delete, outcome),
    erased: outcome.erased ?? false,
  };
}
