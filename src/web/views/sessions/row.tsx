import { memo } from "react";
import { Link } from "wouter";
import { folderName, formatDate, plural, withCommas } from "../../../format.ts";
import type { Summary } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { agentName, clockTime, costOf, titleOf } from "../../labels.ts";

export const SessionCells = memo(({ session, tabIndex }: { session: Summary; tabIndex: number }) => {
  const { id, tool, project_path, model, subagent_count, started_at } = session;
  return (
    <Link href={`/sessions/${id}`} className="row-link" tabIndex={tabIndex}>
      <span className="row-main">
        <span className="row-title clip">{titleOf(session.title)}</span>
        <span className="facts clip">
          <span className={`agent ${tool}`}>{agentName(tool)}</span>
          {project_path && <span title={project_path}>{inertLine(folderName(project_path))}</span>}
          {model && <span className="optional">{model}</span>}
          {subagent_count > 0 && <span>{plural(subagent_count, "subagent")}</span>}
          {session.is_subagent && <span>subagent</span>}
          {session.is_partial && <span>partial</span>}
        </span>
      </span>
      <span className="row-number optional">
        {withCommas(session.message_count)}
        <span className="unseen"> messages</span>
      </span>
      <span className="row-number optional">{costOf(session)}</span>
      <span className="row-date">
        {formatDate(started_at)} <span className="optional">{clockTime(started_at)}</span>
      </span>
    </Link>
  );
});
