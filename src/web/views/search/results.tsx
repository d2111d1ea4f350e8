import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { folderName, formatDate, plural } from "../../../format.ts";
import type { Filters, Hit } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { Button } from "../../components/button.tsx";
import { Empty, ErrorNote, Loaded } from "../../components/states.tsx";
import { post } from "../../data/http.ts";
import { agentName, messageHref, titleOf } from "../../labels.ts";

interface Answer {
  results: Hit[];
  total: number;
  total_is_capped: boolean;
  has_more: boolean;
}

const PAGE_SIZE = 50;
const MATCH_MARKS = /[\uE000\uE001]/;
const PLACES: Record<string, string> = {
  ...{ title: "Title", thinking: "Thinking", tool_use: "Tool call", tool_result: "Tool result" },
  ...{ user: "Prompt", assistant: "Reply" },
};

function Snippet({ text }: { text: string }) {
  const parts = inertLine(text).split(MATCH_MARKS);
  // biome-ignore lint/suspicious/noArrayIndexKey: parts never move
  return <span>{parts.map((part, at) => (at % 2 === 1 ? <mark key={at}>{part}</mark> : part))}</span>;
}

function SessionHits({ hits }: { hits: Hit[] }) {
  const { session_title, tool, project, timestamp } = hits[0] as Hit;
  return (
    <li className="card">
      <header>
        <h2 className="clip">{titleOf(session_title)}</h2>
        <p className="facts">
          <span className={`agent ${tool}`}>{agentName(tool)}</span>
          {project && <span>{inertLine(folderName(project))}</span>}
          {timestamp && <span>{formatDate(timestamp)}</span>}
        </p>
      </header>
      {hits.map((hit) => (
        <Link key={hit.block_id} className="hit" href={messageHref(hit.session_id, hit.message_seq)}>
          <span className="muted">{PLACES[hit.block_type] ?? PLACES[hit.role] ?? "Other"}</span>
          <Snippet text={hit.snippet} />
        </Link>
      ))}
    </li>
  );
}

/** Grouped within a page, so that a later page adds to the end. */
function groupsOf(pages: Answer[]): Hit[][] {
  const seen = new Set<number>();
  const isNew = ({ block_id }: Hit) => !seen.has(block_id) && seen.add(block_id);
  return pages.flatMap(({ results }) => [
    ...Map.groupBy(results.filter(isNew), (hit) => hit.session_id).values(),
  ]);
}

export function Results({ search }: { search: Filters & { query: string; include_subagents: boolean } }) {
  const answers = useInfiniteQuery({
    queryKey: ["search", search],
    queryFn: ({ pageParam: offset, signal }) =>
      post<Answer>("/search", { ...search, limit: PAGE_SIZE, offset }, signal),
    initialPageParam: 0,
    getNextPageParam: ({ has_more }, _pages, offset) => (has_more ? offset + PAGE_SIZE : null),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={answers} loading="Searching…">
      {({ pages }) => {
        const { total, total_is_capped } = pages[0] as Answer;
        if (total === 0) {
          return (
            <Empty icon="search" title="Nothing matches">
              <p>Try fewer words or filters. Archived sessions are never searched.</p>
            </Empty>
          );
        }
        return (
          <div className="results" aria-busy={answers.isPlaceholderData}>
            <p className="muted" role="status">
              {total_is_capped && "More than "}
              {plural(total, "result")}
            </p>
            <ul>
              {groupsOf(pages).map((hits) => (
                <SessionHits key={hits[0]?.block_id} hits={hits} />
              ))}
            </ul>
            {answers.isFetchNextPageError && <ErrorNote error={answers.error} />}
            {answers.hasNextPage && (
              <Button onClick={() => answers.fetchNextPage({ cancelRefetch: false })}>More results</Button>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
