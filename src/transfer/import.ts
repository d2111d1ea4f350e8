// Importing a state: preview, then apply what was previewed.
import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { selectRows, selectValues } from "../db/bulk.ts";
import { type Archive, type Db, pragma } from "../db/connection.ts";
import { isLoose } from "../db/fingerprint.ts";
import { hasIdentity } from "../lifecycle/identity.ts";
import { findRefused, LINEAGE_FIELDS } from "../lifecycle/inheritance.ts";
import { maskTitles } from "../lifecycle/masking.ts";
import { planFor } from "../lifecycle/plan.ts";
import { judge, listRules, type Verdicts, withFollowUps } from "../lifecycle/rule-matching.ts";
import { secretCondition } from "../lifecycle/rules.ts";
import { completeErasure, setSessionUserState } from "../lifecycle/state.ts";
import { subtreeOf } from "../lifecycle/tree.ts";
import { applyVerdicts } from "../lifecycle/verdicts.ts";
import { isHidden } from "../lifecycle/visibility.ts";
import type { Action, Outcome, Plan } from "../shapes.ts";
import { notUpToDate } from "../sync/not-up-to-date.ts";
import { readDecisions } from "./export.ts";
import { byKey, isStanding, type Merge, merge } from "./merge.ts";
import { findSpared } from "./spared.ts";
import { type Entry, identityOf, keyOf, type RuleEntry, type State, termsOf } from "./state-file.ts";
import { storeKeys, storeMerge } from "./store.ts";

export interface ImportPlan {
  /** The decisions that are new here, whether or not their sessions are stored. */
  changes: Record<"archived" | "unarchived" | "deleted" | "resumed" | "lifted", Entry[]> & {
    spawn_ids: string[];
    rules_added: RuleEntry[];
    rules_removed: RuleEntry[];
  };
  /** What they do to the stored sessions, the rules included. */
  archive: Plan;
  unarchive: Plan;
  delete: Plan;
  /** The stored sessions that the tombstones take. */
  refused: number[];
  byRules: Verdicts;
  taken: Merge;
}

const CACHE_KIB = 64 << 10;

class Rehearsal extends Error {}

/** Writes the marks, looks at what follows from them, and takes them back. No session is touched. */
export async function previewImport(archive: Archive, state: State): Promise<ImportPlan> {
  let plan: ImportPlan | undefined;
  try {
    await archive.write(async (db) => {
      plan = await stage(db, state);
      throw new Rehearsal();
    });
  } catch (error) {
    if (!(error instanceof Rehearsal)) throw error;
  }
  return plan as ImportPlan;
}

/** All or nothing. It takes no tombstone that the preview did not, and lets the rules take no other session. */
export async function applyImport(
  archive: Archive,
  state: State,
  confirmed: ImportPlan,
): Promise<{ plan: ImportPlan } & Omit<Outcome, "plan">> {
  const agreed = byKey(confirmed.taken.tombstones);
  const tombstones = state.tombstones.filter((entry) => agreed.has(keyOf(entry)));
  const plan = await archive.write(async (db) => {
    const staged = await stage(db, { ...state, tombstones }, confirmed.byRules);
    await storeKeys(db, staged.taken.tombstones, (key) => !isLoose(key));
    // Those that the file names have their tombstones by now; the others go with an ancestor.
    await setSessionUserState(db, staged.refused, "deleted", { isInherited: true });
    await applyVerdicts(db, staged.byRules);
    return staged;
  });
  return { plan, ...(await completeErasure(archive)) };
}

async function stage(db: Db, state: State, confirmed?: Verdicts): Promise<ImportPlan> {
  // Keys arrive in no order, so their index has to fit in the cache.
  await pragma(db, `cache_size = -${CACHE_KIB}`);
  const ours = await readDecisions(db);
  const keeps = ours.rules.filter(({ action, state }) => action === "keep" && state === "added");
  const taken = merge(ours, state, await findSpared(db, state.tombstones, keeps));
  const changes = changesOf(ours, taken);

  const hiddenBefore = await hiddenIds(db);
  await storeMerge(db, taken);
  // Only these can name a child, so the bulk of the keys can wait until the import is confirmed.
  await storeKeys(db, taken.tombstones, isLoose);

  const named = hasIdentity(session, taken.tombstones.map(identityOf));
  const stored = await selectRows(
    db,
    LINEAGE_FIELDS,
    sql`${session} where ${session.isSubagent} or ${named}`,
  );
  const refused = [...(await findRefused(db, stored))].map(({ id }) => id);
  const byRules = await ruleVerdicts(db, changes, new Set(await subtreeOf(db, refused)), confirmed);
  const has_secret = (await listRules(db)).some(({ filters }) => filters.has_secret);
  const plan = async (action: Action, ids: number[]) =>
    maskTitles(await planFor(db, action, ids), { has_secret });
  const deletion = await plan("delete", [...refused, ...byRules.delete]);

  const going = new Set(deletion.sessions.map(({ id }) => id));
  const hidden = (await hiddenIds(db)).union(new Set(byRules.archive));
  const only = (some: Set<number>, others: Set<number>) => [...some.difference(others).difference(going)];
  return {
    changes,
    archive: await plan("archive", only(hidden, hiddenBefore)),
    unarchive: await plan("unarchive", only(hiddenBefore, hidden)),
    delete: deletion,
    refused,
    byRules,
    taken,
  };
}

const hiddenIds = async (db: Db) =>
  new Set(await selectValues(db, session.id, sql`${session} where ${isHidden}`));

/** What only moves a time forward, or adds keys, is no news to the user. */
function changesOf(ours: State, taken: Merge): ImportPlan["changes"] {
  const [marks, tombstones] = [byKey(ours.marks), byKey(ours.tombstones)];
  const standing = new Set(ours.rules.filter(({ state }) => state === "added").map(termsOf));
  const newly = (state: string) =>
    taken.marks.filter((mark) => mark.state === state && marks.get(keyOf(mark))?.state !== state);
  return {
    archived: newly("archived"),
    unarchived: newly("unarchived"),
    deleted: taken.tombstones.filter(
      (one) => isStanding(one) && tombstones.get(keyOf(one))?.resumed !== false,
    ),
    resumed: taken.tombstones.filter((one) => one.resumed && !tombstones.has(keyOf(one))),
    lifted: [...byKey([...taken.lifts, ...newly("lifted")]).values()],
    spawn_ids: taken.spawn_ids,
    rules_added: taken.rules.filter((rule) => rule.state === "added" && !standing.has(termsOf(rule))),
    rules_removed: taken.rules.filter((rule) => rule.state === "removed" && standing.has(termsOf(rule))),
  };
}

/** As for `rules add` and `rules rm`: what the new rules take, and what a removed keep rule exposes. */
async function ruleVerdicts(
  db: Db,
  { rules_added, rules_removed }: ImportPlan["changes"],
  going: Set<number>,
  confirmed: Verdicts | undefined,
): Promise<Verdicts> {
  const isExposed = rules_removed.some(({ action }) => action === "keep");
  if (rules_added.length === 0 && !isExposed) return { archive: [], delete: [], resumable: new Set() };
  const [rules, added] = [await listRules(db), new Set(rules_added.map(termsOf))];
  const acting = rules.filter((rule) => isExposed || rule.action === "keep" || added.has(termsOf(rule)));
  const hasSecret = await secretCondition(db, rules);
  const { resumable: byAge } = await judge(db, rules, hasSecret);
  const direct = { ...(await judge(db, acting, hasSecret)), resumable: byAge };
  const { resumable, ...due } = await withFollowUps(db, direct, rules, hasSecret);
  // An import does not sync first, so a session that may have been resumed is left to the next sync.
  const waiting = new Set(await notUpToDate(db, [...resumable, ...direct.archive]));
  const agreed = (action: "archive" | "delete") => [
    ...new Set(due[action])
      .intersection(new Set(confirmed?.[action] ?? due[action]))
      .difference(waiting)
      .difference(going),
  ];
  return { archive: agreed("archive"), delete: agreed("delete"), resumable };
}
