import { useQuery } from "@tanstack/react-query";
import type { Filters } from "../../../shapes.ts";
import { Button } from "../../components/button.tsx";
import { FilterBar } from "../../components/filter-bar.tsx";
import { Page } from "../../components/page.tsx";
import { Empty, Loaded, Loading } from "../../components/states.tsx";
import { syncNow } from "../../data/actions.ts";
import { queryString } from "../../data/http.ts";
import { syncProgress } from "../../data/live.ts";
import { useFilters } from "../../hooks/use-filters.ts";
import { SessionList } from "./list.tsx";
import { sessionPages } from "./pages.ts";

export function SessionsView({ isArchived = false }: { isArchived?: boolean }) {
  const { filters: given, isFiltered } = useFilters();
  const filters: Filters = isArchived ? { ...given, archived: true } : given;
  const first = useQuery(sessionPages(filters).query(0));
  return (
    <Page
      isFixed
      title={isArchived ? "Archived" : "Sessions"}
      about={isArchived && "Still stored, but left out of lists, search and usage."}
    >
      <FilterBar />
      <Loaded query={first}>
        {({ total }) =>
          total > 0 ? (
            // Other filters start a new selection, so that nothing unseen stays selected.
            <SessionList key={queryString(filters)} filters={filters} total={total} />
          ) : (
            <NoSessions isArchived={isArchived} isFiltered={isFiltered} />
          )
        }
      </Loaded>
    </Page>
  );
}

function NoSessions({ isArchived, isFiltered }: { isArchived: boolean; isFiltered: boolean }) {
  const isSyncing = syncProgress.useValue() !== null;
  if (isFiltered) return <Empty icon="rules" title="No session matches these filters" />;
  if (isArchived) {
    return (
      <Empty icon="archive" title="Nothing is archived">
        <p>Archive a session to put it out of sight without losing it.</p>
      </Empty>
    );
  }
  if (isSyncing) return <Loading text="Reading your transcripts…" />;
  return (
    <Empty icon="sessions" title="No sessions to show">
      <p>
        Sessions of Claude Code and Codex appear here as you work. If yours are kept somewhere else, start{" "}
        <code>decant serve</code> with <code>--claude-dir</code> or <code>--codex-dir</code>.
      </p>
      <Button icon="sync" onClick={syncNow}>
        Sync now
      </Button>
    </Empty>
  );
}
