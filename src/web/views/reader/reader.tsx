import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { Detail } from "../../../shapes.ts";
import { Page, useTitle } from "../../components/page.tsx";
import { Empty, Failure, Loading } from "../../components/states.tsx";
import { byIds, deleteRequest, setArchived } from "../../data/actions.ts";
import { get, hasCode } from "../../data/http.ts";
import { useKeys } from "../../hooks/use-keys.ts";
import { lastPlace } from "../sessions/place.ts";
import { ReadingContext } from "./context.ts";
import { Details } from "./details.tsx";
import { ReaderHeader } from "./header.tsx";
import { markdown } from "./modules.ts";
import { Transcript } from "./transcript.tsx";

export function ReaderView({ id }: { id: number }) {
  const outline = useQuery({
    queryKey: ["outline", id],
    async queryFn({ signal }) {
      // Messages drawn before Markdown has loaded would change height under the reader.
      const [detail] = await Promise.all([
        get<Detail>(`/sessions/${id}`, { message_limit: 1 }, signal),
        markdown.load(),
      ]);
      return detail;
    },
  });
  if (hasCode(outline.error, "session_not_found", "invalid_session_id")) {
    return (
      <Page title={`Session ${id}`}>
        <Empty icon="tombstone" title="This session is not in the archive">
          <p>It may have been deleted.</p>
          <Link href="/">Go to the sessions</Link>
        </Empty>
      </Page>
    );
  }
  if (outline.data) return <Reader detail={outline.data} />;
  return outline.error ? <Failure query={outline} /> : <Loading />;
}

function Reader({ detail }: { detail: Detail }) {
  const { summary, subagents } = detail;
  const { id, user_state, is_user_archived } = summary;
  const [folds, setFolds] = useState({ isAllOpen: false, choices: new Map<string, boolean>() });
  const [showsDetails, setShowsDetails] = useState(false);
  const reading = useMemo(() => ({ sessionId: id, subagents, ...folds }), [id, subagents, folds]);

  const toggleFolds = () => setFolds({ isAllOpen: !folds.isAllOpen, choices: new Map() });
  const isHiddenByParent = is_user_archived && user_state === null;
  const archive = isHiddenByParent ? undefined : () => setArchived([id], !is_user_archived);
  const remove = () =>
    deleteRequest.set({
      selection: byIds([id]),
      onDeleted: () => navigate(lastPlace.address, { replace: true }),
    });
  useTitle(`Session ${id}`);
  useKeys({
    o: toggleFolds,
    e: archive,
    "#": remove,
    Delete: remove,
    Escape: () => navigate(lastPlace.address),
  });

  return (
    <div className={showsDetails ? "reader with-details" : "reader"}>
      <ReaderHeader
        summary={summary}
        isAllOpen={folds.isAllOpen}
        showsDetails={showsDetails}
        onFolds={toggleFolds}
        onDetails={() => setShowsDetails(!showsDetails)}
        onArchive={archive}
        onDelete={remove}
      />
      <Details detail={detail} />
      <ReadingContext value={reading}>
        {summary.message_count > 0 ? (
          <Transcript count={summary.message_count} />
        ) : (
          <Empty icon="sessions" title="This session has no messages" />
        )}
      </ReadingContext>
    </div>
  );
}
