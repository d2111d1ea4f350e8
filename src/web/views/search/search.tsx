import { useEffect, useRef, useState } from "react";
import { Check, PRIVATE_INPUT } from "../../components/fields.tsx";
import { FilterBar } from "../../components/filter-bar.tsx";
import { Icon } from "../../components/icon.tsx";
import { Page } from "../../components/page.tsx";
import { Empty } from "../../components/states.tsx";
import { setParams, useFilters, useParam } from "../../hooks/use-filters.ts";
import { useKeys } from "../../hooks/use-keys.ts";
import { Results } from "./results.tsx";

const TYPING_PAUSE_MS = 150;

export function SearchView() {
  const query = useParam("q");
  const includesSubagents = useParam("subagents") !== "false";
  const { filters } = useFilters();
  const [typed, setTyped] = useState(query);
  const form = useRef<HTMLFormElement>(null);
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => input.current?.focus(), []);
  useEffect(() => setTyped(query), [query]);
  useEffect(() => {
    const timer = setTimeout(() => setParams({ q: typed }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  function step(by: number) {
    const hits = [...(form.current?.parentElement?.querySelectorAll<HTMLElement>(".hit") ?? [])];
    const to = Math.min(hits.length - 1, hits.indexOf(document.activeElement as HTMLElement) + by);
    (hits[to] ?? input.current)?.focus();
  }
  const [next, previous] = [() => step(1), () => step(-1)];
  useKeys({ j: next, ArrowDown: next, k: previous, ArrowUp: previous, "/": () => input.current?.select() });

  return (
    <Page title="Search">
      <form ref={form} className="search-box" onSubmit={(event) => event.preventDefault()}>
        <Icon name="search" />
        <input
          ref={input}
          aria-label="Search the transcripts"
          placeholder="Search the transcripts…"
          enterKeyHint="search"
          {...PRIVATE_INPUT}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={(event) => {
            if (event.nativeEvent.isComposing) return;
            if (event.key === "Escape") event.currentTarget.closest<HTMLElement>(".page")?.focus();
            if (event.key !== "ArrowDown" && event.key !== "Enter") return;
            event.preventDefault();
            next();
          }}
        />
      </form>
      <FilterBar>
        <Check
          checked={includesSubagents}
          onChange={(checked) => setParams({ subagents: checked ? "" : "false" })}
        >
          Subagents
        </Check>
      </FilterBar>
      {query.trim() ? (
        <Results search={{ ...filters, query, include_subagents: includesSubagents }} />
      ) : (
        <Empty icon="search" title="Search prompts, replies and tool calls">
          <p>
            All words must match. Put a phrase in <code>"double quotes"</code>. Archived sessions are left
            out.
          </p>
        </Empty>
      )}
    </Page>
  );
}
