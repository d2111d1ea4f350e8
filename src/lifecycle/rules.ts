// Adding and removing rules: preview, then apply what was previewed.
import { eq, type SQL, sql } from "drizzle-orm";
import { rule, session } from "../../drizzle/schema.ts";
import { among } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import { DecantError, invalid } from "../errors.ts";
import type { Filters, Outcome, Rule, RuleAction, RulePreview, Selection } from "../shapes.ts";
import { checkFilters, foldersNamedBy } from "./filter-values.ts";
import { allOf, anyOf } from "./filters.ts";
import { maskPreview } from "./masking.ts";
import { describeSessions, planFor } from "./plan.ts";
import {
  isSpared,
  judge,
  listRules,
  matchRule,
  type Terms,
  type Verdicts,
  withFollowUps,
} from "./rule-matching.ts";
import { completeErasure } from "./state.ts";
import { applyVerdicts } from "./verdicts.ts";

/** A stored subagent whose parent the new rule keeps from being stored. It follows that parent. */
export interface Adopted {
  id: number;
  isResumable: boolean;
}

export type RuleChange = { add: Terms; adopted?: Adopted[] } | { remove: number };

export interface RuleOutcome extends Omit<Outcome, "plan"> {
  rule: Rule;
  applied: RulePreview;
}

/** The ids from a preview's two plans. */
export interface Confirmed {
  archive: number[];
  delete: number[];
}

const ACTIONS: string[] = ["archive", "delete", "keep"];

/** A rule as it is stored: checked, and with folders that mean the same from anywhere, even if a link is changed. */
export function ruleTerms(action: string, given: Pick<Selection, "all"> & Filters): Terms {
  if (!ACTIONS.includes(action))
    throw invalid(`unknown rule action "${action}"; use archive, delete or keep`);
  const filters = checkFilters(given);
  if (filters.contains)
    throw invalid("a rule cannot use --contains or --contains-file, since it would store the text");
  if (Object.keys(filters).length === 0 && !given.all) throw invalid("a rule needs a filter, or --all");
  if (filters.project) filters.project = [...new Set(filters.project.flatMap(foldersNamedBy))];
  return { action: action as RuleAction, filters: checkFilters(filters) };
}

export const sameTerms = (a: Terms, b: Terms) =>
  a.action === b.action &&
  JSON.stringify(checkFilters(a.filters)) === JSON.stringify(checkFilters(b.filters));

/** Without the cache that syncs keep, since a preview writes nothing. */
export async function secretCondition(db: Db, rules: Terms[]): Promise<SQL> {
  if (!rules.some(({ filters }) => filters.has_secret)) return sql`false`;
  const { sessionsWithSecrets } = await import("../secrets/in-archive.ts");
  return among(session.id, await sessionsWithSecrets(db, sql`true`));
}

async function verdictsOn(db: Db, change: RuleChange): Promise<Verdicts & { kept: SQL }> {
  const rules = await listRules(db);
  const keeps = rules.filter(({ action }) => action === "keep");
  if ("add" in change) {
    const hasSecret = await secretCondition(db, [...rules, change.add]);
    const verdicts = await judge(db, [...keeps, change.add], hasSecret);
    const { resumable } = await judge(db, [...rules, change.add], hasSecret);
    const matches = matchRule(change.add, hasSecret);
    const spared = isSpared(anyOf(keeps.map((keep) => matchRule(keep, hasSecret))));
    const { adopted = [] } = change;
    for (const { id, isResumable } of adopted) if (isResumable) resumable.add(id);
    const going = [...new Set([...verdicts.delete, ...adopted.map(({ id }) => id)])];
    return {
      ...(await withFollowUps(db, { archive: verdicts.archive, delete: going, resumable }, rules, hasSecret)),
      kept: change.add.action === "keep" ? matches : allOf([matches, spared]),
    };
  }
  const removed = ruleById(rules, change.remove);
  const others = removed.action === "keep" ? rules.filter((one) => one !== removed) : [];
  const hasSecret = await secretCondition(db, others);
  const exposed = await judge(db, others, hasSecret);
  return { ...(await withFollowUps(db, exposed, others, hasSecret)), kept: sql`false` };
}

function ruleById(rules: Rule[], id: number): Rule {
  const found = rules.find((one) => one.id === id);
  if (!found) throw new DecantError("not_found", `there is no rule ${id}; see \`decant rules ls\``);
  return found;
}

async function previewOf(
  db: Db,
  change: RuleChange,
  verdicts: Confirmed & { kept: SQL },
): Promise<RulePreview> {
  const terms: Terms[] = [...(await listRules(db)), ...("add" in change ? [change.add] : [])];
  const preview = {
    archive: await planFor(db, "archive", verdicts.archive),
    delete: await planFor(db, "delete", verdicts.delete),
    kept: await describeSessions(db, verdicts.kept),
  };
  return maskPreview(preview, { has_secret: terms.some(({ filters }) => filters.has_secret) });
}

export async function previewRuleChange(db: Db, change: RuleChange): Promise<RulePreview> {
  return previewOf(db, change, await verdictsOn(db, change));
}

/** Changes the rules, and acts on the confirmed sessions that they still call for. The next sync does the rest. */
export async function applyRuleChange(
  archive: Archive,
  change: RuleChange,
  confirmed: Confirmed,
): Promise<RuleOutcome> {
  const result = await archive.write(async (db) => {
    const due = await verdictsOn(db, change);
    const agreed = (action: keyof Confirmed) => [
      ...new Set(due[action]).intersection(new Set(confirmed[action])),
    ];
    const verdicts = { ...due, archive: agreed("archive"), delete: agreed("delete") };
    const applied = await previewOf(db, change, verdicts);
    await applyVerdicts(db, verdicts);
    if ("add" in change) return { applied, rule: await addRule(db, change.add) };
    const removed = ruleById(await listRules(db), change.remove);
    await db.update(rule).set({ removedAt: new Date().toISOString() }).where(eq(rule.id, removed.id));
    return { applied, rule: removed };
  });
  return { ...result, ...(await completeErasure(archive)) };
}

/** Adding a rule twice leaves one. */
export async function addRule(db: Db, terms: Terms, createdAt = new Date().toISOString()): Promise<Rule> {
  const existing = (await listRules(db)).find((one) => sameTerms(one, terms));
  if (existing) return existing;
  const { action, filters } = terms;
  const { lastInsertRowid } = await db.insert(rule).values({ action, filters, createdAt });
  return { id: Number(lastInsertRowid), action, filters, created_at: createdAt };
}
