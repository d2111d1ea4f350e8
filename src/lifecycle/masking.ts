import type { Filters, Plan, PlannedSession, RulePreview } from "../shapes.ts";

const MASK = "********";
const LONG_WORD = /[!-~]{16,}/g;

/** A title is often the first prompt, and a plan for removing a secret may well end up in a log. */
export function maskTitles(plan: Plan, { contains, has_secret }: Filters): Plan {
  if (!contains && !has_secret) return plan;
  const hide = (title: string) =>
    (contains ? title.replaceAll(contains.trim().replace(/\s+/g, " "), MASK) : title).replace(
      LONG_WORD,
      MASK,
    );
  const mask = (sessions: PlannedSession[]) =>
    sessions.map((one) => ({ ...one, title: one.title && hide(one.title) }));
  const { sessions, copies_in, parents_keeping } = plan;
  return {
    ...plan,
    sessions: mask(sessions),
    copies_in: mask(copies_in),
    parents_keeping: mask(parents_keeping),
  };
}

export const maskPreview = (
  { archive, delete: deletion, kept }: RulePreview,
  filters: Filters,
): RulePreview => ({
  archive: maskTitles(archive, filters),
  delete: maskTitles(deletion, filters),
  kept: maskTitles({ ...archive, sessions: kept }, filters).sessions,
});
