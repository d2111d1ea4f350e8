import { formatBytes, formatDate, plural } from "../format.ts";
import type { Outcome, Plan, PlannedSession, UnstoredSession } from "../shapes.ts";
import { inertLine } from "../text.ts";
import type { App } from "./app.ts";
import { Exit } from "./command.ts";
import { NOT_ERASED } from "./syncing.ts";

const LISTED = 20;
const LISTED_PROJECTS = 10;
const TITLE_LENGTH = 60;

const VERBS = { archive: "Archive", unarchive: "Unarchive", delete: "Delete" };

/** Indented, and cut with a count of the rest. */
export function listed(lines: string[], most = LISTED): string[] {
  const rest = lines.length > most ? [`… and ${lines.length - most} more (--json lists all)`] : [];
  return [...lines.slice(0, most), ...rest].map((line) => `  ${inertLine(line)}`);
}

export function sessionLines(sessions: PlannedSession[]): string[] {
  const width = String(sessions.at(-1)?.id).length;
  // A long list is cut, and its top-level sessions say most about it.
  const inOrder = sessions.toSorted((a, b) => Number(a.is_subagent) - Number(b.is_subagent));
  return listed(
    inOrder.map(({ id, started_at, title, source_session_id, is_subagent }) => {
      const letters = [...(title ?? source_session_id)];
      const name = letters.slice(0, TITLE_LENGTH).join("") + (letters.length > TITLE_LENGTH ? "…" : "");
      return `${String(id).padStart(width)}  ${formatDate(started_at).padEnd(10)}  ${is_subagent ? "(subagent) " : ""}${name}`;
    }),
  );
}

export function countOf({ sessions }: Pick<Plan, "sessions">): string {
  const subagents = sessions.filter(({ is_subagent }) => is_subagent).length;
  return (
    plural(sessions.length, "session") +
    (subagents > 0 ? ` (${subagents} of them ${subagents === 1 ? "a subagent" : "subagents"})` : "")
  );
}

/** What a person needs to judge a plan. */
export function describePlan(plan: Plan): string[] {
  const { sessions, action } = plan;
  if (sessions.length === 0) return [`Nothing to ${action}.`];
  const size = formatBytes(sessions.reduce((sum, { size_bytes }) => sum + size_bytes, 0));
  const lost = new Set(plan.without_source);
  const lostSessions = sessions.filter(({ id }) => lost.has(id));
  return [
    `${VERBS[action]} ${[countOf(plan), size, datesOf(sessions)].filter(Boolean).join(", ")}:`,
    ...sessionLines(sessions),
    ...projectLines(sessions),
    ...section("No source file is left for these, so they can never be brought back:", lostSessions),
    ...whatStays(plan),
  ];
}

export function describeKeptOut(sessions: UnstoredSession[]): string[] {
  if (sessions.length === 0) return [];
  const summary = [plural(sessions.length, "session"), datesOf(sessions)].filter(Boolean).join(", ");
  return [
    `Never store ${summary}:`,
    ...listed(
      sessions.map(
        ({ started_at, source_session_id }) => `${formatDate(started_at).padEnd(10)}  ${source_session_id}`,
      ),
    ),
    ...projectLines(sessions),
  ];
}

function datesOf(sessions: UnstoredSession[]): string {
  const times = sessions
    .flatMap(({ started_at, ended_at }) => [started_at ?? [], ended_at ?? []].flat())
    .sort();
  return [...new Set([formatDate(times[0] ?? null), formatDate(times.at(-1) ?? null)])].join(" to ");
}

function projectLines(sessions: UnstoredSession[]): string[] {
  const projects = [...Map.groupBy(sessions, ({ project_path }) => project_path ?? "(no project)")];
  projects.sort(([, a], [, b]) => b.length - a.length);
  const lines = projects.map(([path, members]) => `${path} (${members.length})`);
  return [`In ${plural(projects.length, "project")}:`, ...listed(lines, LISTED_PROJECTS)];
}

const section = (heading: string, sessions: PlannedSession[]) =>
  sessions.length > 0 ? [heading, ...sessionLines(sessions)] : [];

const whatStays = (plan: Plan) => [
  ...section(
    "These sessions stay, and hold copies of deleted records (`delete --with-copies` takes them too):",
    plan.copies_in,
  ),
  ...section(
    "These parents stay, with their own record of a subagent's prompt, progress and result:",
    plan.parents_keeping,
  ),
];

/** The closing message of any deletion. Returns the exit code. */
export function reportDeletion(app: App, { plan, erased, freelist_bytes }: Outcome): number {
  const sources = plan.sources_remaining;
  if (plan.sessions.length > 0) {
    app.note([
      erased ? `Deleted and erased ${countOf(plan)} from the archive.` : `Deleted ${countOf(plan)}.`,
      ...whatStays(plan),
      sources.length > 0
        ? "Decant never changes an agent's files. These still hold the text:"
        : "None of the source files that Decant read them from is left.",
      ...listed(sources),
      `\`decant db vacuum\` would give ${formatBytes(freelist_bytes)} back to the disk.`,
    ]);
  }
  // Also with nothing to delete: a retry must not pass for success while the first run's text remains.
  if (erased) return Exit.done;
  app.warn(NOT_ERASED);
  return Exit.notErased;
}

/** The JSON of `archive`, `unarchive` and `delete`. */
export function planJson(plan: Plan, { dryRun, erased = false }: { dryRun: boolean; erased?: boolean }) {
  const sessions = plan.sessions.map(({ id, tool, source_session_id }) => ({ id, tool, source_session_id }));
  const common = { action: plan.action, dry_run: dryRun, sessions };
  if (plan.action !== "delete") return common;
  return {
    ...common,
    copies_in: plan.copies_in.map(({ id }) => id),
    sources_remaining: plan.sources_remaining,
    erased,
  };
}

export function printDryRun(app: App, plan: Plan): void {
  if (app.isJson) app.printJson(planJson(plan, { dryRun: true }));
  else app.print(describePlan(plan));
  app.note("Dry run: nothing was changed.");
}
