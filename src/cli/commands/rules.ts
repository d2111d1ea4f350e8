import type { Archive } from "../../db/connection.ts";
import { invalid } from "../../errors.ts";
import { formatDate, plural } from "../../format.ts";
import { listRules } from "../../lifecycle/rule-matching.ts";
import { applyRuleChange, previewRuleChange, type RuleChange, ruleTerms } from "../../lifecycle/rules.ts";
import type { Filters, RulePreview, UnstoredSession } from "../../shapes.ts";
import type { HeldBack } from "../../sync/exclusion.ts";
import { inertLine } from "../../text.ts";
import type { App } from "../app.ts";
import type { Command } from "../command.ts";
import { CONFIRM_OPTIONS, confirm } from "../confirm.ts";
import { printList } from "../list.ts";
import {
  countOf,
  describeKeptOut,
  describePlan,
  planJson,
  reportDeletion,
  sessionLines,
} from "../plan-text.ts";
import { ALL_OPTION, FILTER_OPTIONS, filtersOf } from "../selection.ts";
import { syncFirst } from "../syncing.ts";

/** As they would be typed. */
export function describeFilters(filters: Filters): string {
  const flags = Object.entries(filters).flatMap(([name, value]) =>
    [value].flat().map((one) => `--${name.replace("_", "-")}${one === true ? "" : ` ${one}`}`),
  );
  return flags.join(" ") || "--all";
}

const describeKept = ({ kept }: Pick<RulePreview, "kept">) =>
  kept.length > 0
    ? [
        `Rules leave ${plural(kept.length, "matching session")} alone (kept, unarchived or lifted):`,
        ...sessionLines(kept),
      ]
    : [];

type Effects = RulePreview & { keptOut: UnstoredSession[] };

function describeEffects({ archive, delete: deletion, kept, keptOut }: Effects): string[] {
  const lines = [archive, deletion].flatMap((plan) => (plan.sessions.length > 0 ? describePlan(plan) : []));
  lines.push(...describeKeptOut(keptOut), ...describeKept({ kept }));
  return lines.length > 0 ? lines : ["No stored session is affected now."];
}

const effectsJson = (effects: Effects, state: { dryRun: boolean; erased?: boolean }) => ({
  dry_run: state.dryRun,
  archive: planJson(effects.archive, state),
  delete: planJson(effects.delete, state),
  kept: effects.kept.map(({ id }) => id),
  kept_out: effects.keptOut.map(({ tool, source_session_id }) => ({ tool, source_session_id })),
});

/** A delete rule that is being added holds its new matches back. */
async function syncBeforeChange(app: App, archive: Archive, change: RuleChange): Promise<HeldBack> {
  const proposed = "add" in change && change.add.action === "delete" ? change.add : undefined;
  const held: HeldBack[] = [];
  if (app.maySync)
    await syncFirst(app, archive, "changing", { proposed, onHeldBack: (one) => held.push(one) });
  return { unstored: held.flatMap((one) => one.unstored), adopted: held.flatMap((one) => one.adopted) };
}

async function changeRules(app: App, asked: RuleChange): Promise<number | undefined> {
  const archive = await app.open();
  const { unstored: keptOut, adopted } = await syncBeforeChange(app, archive, asked);
  const change: RuleChange = "add" in asked ? { ...asked, adopted } : asked;
  const rules = await archive.read(listRules);
  const preview = { ...(await archive.read((db) => previewRuleChange(db, change))), keptOut };
  const description = describeEffects(preview);
  if (app.has("dry-run")) {
    if (app.isJson) app.printJson(effectsJson(preview, { dryRun: true }));
    else app.print(description);
    return void app.note("Dry run: nothing was changed.");
  }
  if ("add" in change) {
    confirm(
      app,
      description,
      `Add the rule "${change.add.action} ${inertLine(describeFilters(change.add.filters))}", for every sync from now on?`,
    );
  } else if (rules.some(({ id, action }) => id === change.remove && action === "keep")) {
    confirm(app, description, `Remove rule ${change.remove}?`);
  }
  const confirmed = { archive: preview.archive.selected, delete: preview.delete.selected };
  const { rule, applied, ...erasure } = await applyRuleChange(archive, change, confirmed);
  app.note(
    `${"add" in change ? "Added" : "Removed"} rule ${rule.id}: ${rule.action} ${describeFilters(rule.filters)}`,
  );
  if (rule.action !== "keep") app.note(describeKept(applied));
  if (applied.archive.sessions.length > 0) app.note(`Archived ${countOf(applied.archive)}.`);
  const exitCode = reportDeletion(app, { plan: applied.delete, ...erasure });
  // Leaves their tombstones.
  if (keptOut.length > 0) await syncFirst(app, archive, "changing");
  if (app.isJson)
    app.printJson({
      rule,
      ...effectsJson({ ...applied, keptOut }, { dryRun: false, erased: erasure.erased }),
    });
  return exitCode;
}

export const rulesAdd: Command = {
  arguments: "<action>",
  summary: "Add a standing rule: archive, delete or keep",
  options: [...FILTER_OPTIONS, ALL_OPTION, ...CONFIRM_OPTIONS],
  examples: [
    "decant rules add delete --project ~/clients/acme",
    "decant rules add archive --older-than 30d",
    "decant rules add keep --project ~/research",
  ],
  run: async (app) =>
    changeRules(app, { add: ruleTerms(app.words[0] ?? "", { ...filtersOf(app), all: app.has("all") }) }),
};

export const rulesRm: Command = {
  arguments: "<number>",
  summary: "Remove a rule; what it did stays done",
  options: CONFIRM_OPTIONS,
  examples: ["decant rules rm 2"],

  async run(app) {
    const [typed = ""] = app.words;
    if (!/^\d{1,15}$/.test(typed))
      throw invalid(`"${typed}" is not a rule's number; see \`decant rules ls\``);
    return changeRules(app, { remove: Number(typed) });
  },
};

export const rulesLs: Command = {
  summary: "List the rules",
  examples: ["decant rules ls"],

  async run(app) {
    await printList(app, await (await app.open()).read(listRules), {
      plain: (rule) => [rule.id, `${rule.action} ${describeFilters(rule.filters)}`],
      columns: [
        { title: "RULE", cell: (rule) => rule.id, isNumeric: true, color: "yellow" },
        { title: "ADDED", cell: (rule) => formatDate(rule.created_at), color: "dim" },
        { title: "ACTION", cell: (rule) => rule.action },
        { title: "FILTERS", cell: (rule) => describeFilters(rule.filters) },
      ],
      whenEmpty: "There are no rules.",
    });
  },
};
