import type { Filters, RuleAction } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { agentName } from "../../labels.ts";

export const ACTION_NAMES: Record<RuleAction, string> = {
  archive: "Archive",
  delete: "Delete",
  keep: "Keep",
};

export const ACTION_EFFECTS: Record<RuleAction, string> = {
  archive: "Hides the sessions that match. They stay stored.",
  delete: "Erases the sessions that match. New ones that match are never stored.",
  keep: "Protects the sessions that match from the other rules, though not from being deleted by hand.",
};

export function describeMatch({
  project,
  tool,
  model,
  from,
  to,
  older_than,
  archived,
  has_secret,
}: Filters): string {
  const conditions = [
    project && `in ${project.join(" or ")}`,
    tool && `of ${agentName(tool)}`,
    model && `served by ${model}`,
    from && `started on or after ${from}`,
    to && `started on or before ${to}`,
    older_than && `idle for more than ${older_than}`,
    archived && "already archived",
    has_secret && "holding a credential",
  ].filter(Boolean);
  return conditions.length > 0 ? inertLine(`sessions ${conditions.join(", ")}`) : "every session";
}
