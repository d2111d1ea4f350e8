import { Link } from "wouter";
import { folderName, formatTime } from "../../../format.ts";
import type { Summary } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { Button } from "../../components/button.tsx";
import { Icon } from "../../components/icon.tsx";
import { queryString } from "../../data/http.ts";
import { agentName, titleOf } from "../../labels.ts";
import { lastPlace } from "../sessions/place.ts";

interface Props {
  summary: Summary;
  isAllOpen: boolean;
  showsDetails: boolean;
  onFolds: () => void;
  onDetails: () => void;
  /** Absent when only a parent's mark hides the session. */
  onArchive: (() => void) | undefined;
  onDelete: () => void;
}

export function ReaderHeader({
  summary,
  isAllOpen,
  showsDetails,
  onFolds,
  onDetails,
  onArchive,
  onDelete,
}: Props) {
  const { tool, project_path, parent_session_id, is_user_archived, started_at } = summary;
  return (
    <header className="reader-header">
      <Link href={lastPlace.address} className="button quiet square" aria-label="Back to the list">
        <Icon name="back" />
      </Link>
      <div className="reader-title">
        <h1>{titleOf(summary.title)}</h1>
        <p className="facts">
          {is_user_archived && (
            <span className="badge">{onArchive ? "Archived" : "Archived with its parent"}</span>
          )}
          <span className={`agent ${tool}`}>{agentName(tool)}</span>
          {project_path && (
            <span>
              <Link href={`/${queryString({ project: project_path })}`}>
                {inertLine(folderName(project_path))}
              </Link>
            </span>
          )}
          {started_at && <span>{formatTime(started_at)}</span>}
          {parent_session_id !== null && (
            <span>
              <Link href={`/sessions/${parent_session_id}`}>Parent session</Link>
            </span>
          )}
        </p>
      </div>
      <div className="buttons">
        <Button className="details-toggle" icon="info" aria-expanded={showsDetails} onClick={onDetails}>
          Details
        </Button>
        <Button className="shrinks" icon="unfold" onClick={onFolds}>
          {isAllOpen ? "Fold all" : "Unfold all"}
        </Button>
        {onArchive && (
          <Button className="shrinks" icon="archive" onClick={onArchive}>
            {is_user_archived ? "Unarchive" : "Archive"}
          </Button>
        )}
        <Button className="shrinks" icon="trash" onClick={onDelete}>
          Delete…
        </Button>
      </div>
      {summary.is_partial && (
        <p className="reader-note">
          This session is partial: what it copied from a deleted session was left out.
        </p>
      )}
    </header>
  );
}
