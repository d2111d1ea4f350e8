import type { Filters, Plan, PlannedSession, RulePreview } from "../shapes.ts";

const MASK = "********";
const LONG_WORD = /[!-~]{16,}/g;

/** A title is often the first prompt, and a plan for removing a secret may well end up in a log. */
function maskSessions(sessions: PlannedSession[], { contains, has_secret }: Filters): PlannedSession[] {
  if (!contains && !has_secret) return sessions;
  const hide = (title: string) =>
    (contains ? title.replaceAll(contains.trim().replace(/\s+/g, " "), MASK) : title).replace(
      LONG_WORD,
      MASK,
    );
  return sessions.map((one) => ({ ...one, title: one.title && hide(one.title) }));
}

export const maskTitles = (plan: Plan, filters: Filters): Plan => ({
  ...plan,
  sessions: maskSessions(plan.sessions, filters),
  copies_in: maskSessions(plan.copies_in, filters),
  parents_keeping: maskSessions(plan.parents_keeping, filters),
});

export const maskPreview = (
  { archive, delete: deletion, kept }: RulePreview,
  filters: Filters,
): RulePreview => ({
  archive: maskTitles(archive, filters),
  delete: maskTitles(deletion, filters),
  kept: maskSessions(kept, filters),
});
