// The same facts, in the same order, as the command line's plan.
import type { ReactNode } from "react";
import { formatBytes, formatDate, plural, withCommas } from "../../format.ts";
import type { Outcome, Plan, PlannedSession } from "../../shapes.ts";
import { inertLine } from "../../text.ts";
import { sessionCount, titleOf } from "../labels.ts";
import { useShowMore } from "./show-more.tsx";
import { Callout } from "./states.tsx";

const LISTED = 6;

function Lines<T>({ heading, items, line }: { heading: string; items: T[]; line: (item: T) => ReactNode }) {
  const { shown, more } = useShowMore(items, LISTED);
  if (items.length === 0) return null;
  return (
    <section className="plan-part">
      <h3>{heading}</h3>
      <ul>{shown.map(line)}</ul>
      {more}
    </section>
  );
}

const sessionLine = ({ id, title, is_subagent, started_at }: PlannedSession) => (
  <li key={id}>
    <span className="clip">
      {is_subagent && "↳ "}
      {titleOf(title)}
    </span>
    <span className="muted">{formatDate(started_at)}</span>
  </li>
);

export const SessionLines = ({ heading, sessions }: { heading: string; sessions: PlannedSession[] }) => (
  <Lines heading={heading} items={sessions} line={sessionLine} />
);

function headingOf({ action, sessions }: Plan): string {
  const days = sessions
    .flatMap(({ started_at, ended_at }) => [started_at, ended_at])
    .filter(Boolean)
    .sort();
  const span = [...new Set([days[0], days.at(-1)].map((day) => formatDate(day ?? null)))].join(" to ");
  const size = formatBytes(sessions.reduce((bytes, one) => bytes + one.size_bytes, 0));
  const count = `${action === "delete" ? "Delete" : "Archive"} ${sessionCount(sessions)}`;
  return [count, size, span].filter(Boolean).join(" · ");
}

function WhatStays({ plan }: { plan: Plan }) {
  return (
    <>
      <SessionLines
        heading="These sessions stay, and hold copies of deleted records"
        sessions={plan.copies_in}
      />
      <SessionLines
        heading="These parents stay, with their own record of a subagent's prompt, progress and result"
        sessions={plan.parents_keeping}
      />
    </>
  );
}

export function PlanDetails({ plan }: { plan: Plan }) {
  const projects = [...Map.groupBy(plan.sessions, (one) => one.project_path ?? "(no project)")];
  const sourceless = new Set(plan.without_source);
  return (
    <>
      <SessionLines heading={headingOf(plan)} sessions={plan.sessions} />
      <Lines
        heading={`In ${plural(projects.length, "project")}`}
        items={projects.sort(([, a], [, b]) => b.length - a.length)}
        line={([path, members]) => (
          <li key={path}>
            <span className="path">{inertLine(path)}</span>
            <span className="muted">{withCommas(members.length)}</span>
          </li>
        )}
      />
      {sourceless.size > 0 && (
        <Callout tone="warning">
          <SessionLines
            heading="No source file is left for these, so they can never be brought back"
            sessions={plan.sessions.filter(({ id }) => sourceless.has(id))}
          />
        </Callout>
      )}
      <WhatStays plan={plan} />
    </>
  );
}

/** What a deletion did, and what is still on disk. */
export function DeletionReport({ plan, erased, freelist_bytes }: Outcome) {
  if (erased && plan.sessions.length === 0) return <p role="status">They had already been deleted.</p>;
  const count = sessionCount(plan.sessions);
  return (
    <>
      {erased ? (
        <p role="status">Deleted and erased {count} from the archive.</p>
      ) : (
        <Callout tone="error">
          <strong>Deleted {count}, but not yet erased.</strong> Another process is reading the archive, so its
          write-ahead log still holds the text. The next decant command finishes the job.
        </Callout>
      )}
      <WhatStays plan={plan} />
      <Lines
        heading="Decant never changes an agent's files. These still hold the text"
        items={plan.sources_remaining}
        line={(path) => (
          <li key={path} className="path">
            {inertLine(path)}
          </li>
        )}
      />
      {plan.sessions.length > 0 && plan.sources_remaining.length === 0 && (
        <p>None of the source files that Decant read them from is left.</p>
      )}
      {freelist_bytes > 0 && (
        <p className="muted">
          A vacuum, under Storage, would give {formatBytes(freelist_bytes)} back to the disk.
        </p>
      )}
    </>
  );
}
