// The words that the views share.
import { folderName, formatCost, formatDate, formatTime, plural, withCommas } from "../format.ts";
import type { PaletteEntry, PlannedSession, Tool, Usage } from "../shapes.ts";
import { inertLine } from "../text.ts";

export const AGENT_NAMES: Record<Tool, string> = { claude_code: "Claude Code", codex: "Codex" };

export const agentName = (tool: string) => AGENT_NAMES[tool as Tool] ?? tool;

export const titleOf = (title: string | null) => inertLine(title ?? "").trim() || "Untitled session";

/** A cost that leaves out some requests is a lower bound, and says so. */
export function costOf(usage: Pick<Usage, "estimated_cost_usd" | "unpriced_requests">): string {
  const { estimated_cost_usd: cost, unpriced_requests } = usage;
  return formatCost(cost) + (cost !== null && unpriced_requests > 0 ? "+" : "");
}

export function compact(value: number): string {
  if (value < 10_000) return withCommas(value);
  return value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

export const clockTime = (iso: string | null) => formatTime(iso).slice(11);

export function sessionCount(sessions: PlannedSession[]): string {
  const subagents = sessions.filter(({ is_subagent }) => is_subagent).length;
  const tops = sessions.length - subagents;
  if (subagents === 0) return plural(tops, "session");
  return `${tops > 0 ? `${plural(tops, "session")} and ` : ""}${plural(subagents, "subagent")}`;
}

export const messageHref = (id: number, seq: number | null) =>
  `/sessions/${id}${seq === null ? "" : `#message-${seq}`}`;

export const projectAndDay = ({ project, started_at }: PaletteEntry) =>
  [inertLine(folderName(project)), formatDate(started_at)].filter(Boolean).join(" · ");
