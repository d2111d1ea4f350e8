import { Link } from "wouter";
import { formatBytes, formatCost, formatTime, plural, withCommas } from "../../../format.ts";
import type { Detail, Stub } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { CopyButton } from "../../components/copy-button.tsx";
import { useShowMore } from "../../components/show-more.tsx";
import { compact, costOf, titleOf } from "../../labels.ts";

function factsOf({ summary, totals }: Detail): [string, string][] {
  const counted = (count: number | null) => (count ? compact(count) : null);
  const facts = {
    Model: summary.model,
    Effort: summary.reasoning_effort,
    Branch: summary.git_branch,
    "Last active": formatTime(summary.ended_at),
    Messages: withCommas(summary.message_count),
    "Tool calls": withCommas(totals.tool_call_count),
    "Input tokens": compact(summary.total_input_tokens),
    "Output tokens": compact(summary.total_output_tokens),
    "Peak context": counted(summary.peak_context_tokens),
    Compactions: counted(summary.compaction_count),
    Cost: costOf(summary),
    "Unpriced requests": counted(summary.unpriced_requests),
    "Subagents' cost":
      summary.subagent_estimated_cost_usd > 0 ? formatCost(summary.subagent_estimated_cost_usd) : null,
    "Unreadable lines": counted(summary.ingest_issue_count),
    Size: formatBytes(summary.size_bytes),
  };
  return Object.entries(facts).filter((fact): fact is [string, string] => Boolean(fact[1]));
}

function SubagentTree({ stubs }: { stubs: Stub[] }) {
  const { shown, more } = useShowMore(stubs, 12);
  return (
    <>
      <ul className="tree">
        {shown.map(({ summary, subagents, agent_type }) => (
          <li key={summary.id}>
            <Link href={`/sessions/${summary.id}`}>
              <span className="clip">{titleOf(summary.title)}</span>
              <span className="muted clip">
                {[
                  agent_type,
                  plural(summary.message_count, "message"),
                  summary.is_user_archived && "archived",
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </span>
            </Link>
            {subagents.length > 0 && <SubagentTree stubs={subagents} />}
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

function Copyable({ name, text }: { name: string; text: string | null }) {
  if (!text) return null;
  return (
    <section>
      <h2>{name}</h2>
      <div className="copyable">
        <code>{inertLine(text)}</code>
        <CopyButton text={inertLine(text)} label={`Copy the ${name.toLowerCase()}`} />
      </div>
    </section>
  );
}

export function Details({ detail }: { detail: Detail }) {
  return (
    <section className="details" aria-label="Details">
      {detail.subagents.length > 0 && (
        <nav aria-label="Subagents">
          <h2>Subagents</h2>
          <SubagentTree stubs={detail.subagents} />
        </nav>
      )}
      <section>
        <h2>Session</h2>
        <dl>
          {factsOf(detail).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{inertLine(value)}</dd>
            </div>
          ))}
        </dl>
      </section>
      <Copyable name="Resume command" text={detail.resume_command} />
      <Copyable name="Source id" text={detail.summary.source_session_id} />
    </section>
  );
}
