// Judges new sessions by the delete rules.
import type { Db } from "../db/connection.ts";
import { cutoffOf } from "../lifecycle/filter-values.ts";
import { identityKey } from "../lifecycle/identity.ts";
import { isKnownToHoldSecret, judge, type Terms } from "../lifecycle/rule-matching.ts";
import type { Adopted } from "../lifecycle/rules.ts";
import type { UnstoredSession } from "../shapes.ts";
import { type Drafts, isDraft, type Judged, shadowOf } from "./drafts.ts";
import type { Arrival } from "./screening.ts";

// A prompt that never got a reply would otherwise be read again by every sync.
const LONGEST_WAIT_FOR_REPLY = "1h";

export interface Exclusion {
  arrival: Arrival;
  isResumable: boolean;
  /** Excluding it would also delete stored sessions, which are its children. */
  hasStoredChildren: boolean;
  /** It has no reply yet, and the model of its first could make a keep rule match. */
  isUndecided: boolean;
}

/** What a proposed rule would do to the new sessions that it matches, and to their subagents. */
export interface HeldBack {
  unstored: UnstoredSession[];
  adopted: Adopted[];
}

export async function findExcluded(
  db: Db,
  rules: Terms[],
  drafts: Drafts,
  arrivals: Arrival[],
): Promise<Exclusion[]> {
  const doomed = await doomedFamilies(db, rules, drafts);
  const keepsModel = ({ action, filters }: Terms) => action === "keep" && filters.model !== undefined;
  const anyModel = rules.map((rule) =>
    keepsModel(rule) ? { ...rule, filters: { ...rule.filters, model: undefined } } : rule,
  );
  const doomedAnyway = rules.some(keepsModel) ? await doomedFamilies(db, anyModel, drafts) : doomed;
  return arrivals.flatMap((arrival) => {
    const key = identityKey(arrival);
    const family = doomed.get(key);
    if (!family) return [];
    const { model, endedAt } = drafts.get(key) as Judged;
    const isUndecided =
      model === null && (endedAt ?? "") >= cutoffOf(LONGEST_WAIT_FOR_REPLY) && !doomedAnyway.has(key);
    return {
      arrival,
      isResumable: family.isResumable,
      hasStoredChildren: !family.members.every(isDraft),
      isUndecided,
    };
  });
}

export async function findHeldBack(
  db: Db,
  standing: Terms[],
  proposed: Terms,
  drafts: Drafts,
): Promise<HeldBack> {
  const keeps = standing.filter(({ action }) => action === "keep");
  const byAll = await doomedFamilies(db, [...standing, proposed], drafts);
  const keys = [...(await doomedFamilies(db, [...keeps, proposed], drafts)).keys()];
  const families = keys.flatMap((key) => byAll.get(key) ?? []);
  return {
    unstored: [...new Set(families.flatMap(({ members }) => members.filter(isDraft)))].map(summaryOf),
    adopted: families.flatMap(({ members, isResumable }) =>
      members.filter((one) => !isDraft(one)).map(({ id }) => ({ id, isResumable })),
    ),
  };
}

/** By identity, each draft that the rules delete, with its descendants. */
async function doomedFamilies(db: Db, rules: Terms[], drafts: Drafts) {
  const families = new Map<string, { members: Judged[]; isResumable: boolean }>();
  if (drafts.size === 0) return families;
  const verdicts = await judge(db, rules, isKnownToHoldSecret, shadowOf(drafts));
  const doomed = new Set(verdicts.delete);
  const childrenOf = Map.groupBy(drafts.values(), (row) => row.parentSessionId);
  for (const [key, row] of drafts) {
    if (!isDraft(row) || !doomed.has(row.id)) continue;
    // A set's iterator also visits what is added on the way.
    const members = new Set([row]);
    for (const member of members) for (const child of childrenOf.get(member.id) ?? []) members.add(child);
    families.set(key, { members: [...members], isResumable: verdicts.resumable.has(row.id) });
  }
  return families;
}

const summaryOf = (draft: Judged): UnstoredSession => ({
  tool: draft.tool,
  source_session_id: draft.sourceSessionId,
  project_path: draft.projectPath,
  started_at: draft.startedAt,
  ended_at: draft.endedAt,
});
