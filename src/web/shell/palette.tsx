import { Command } from "cmdk";
import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { formatDate } from "../../format.ts";
import type { PaletteEntry } from "../../shapes.ts";

import { Modal } from "../components/dialog.tsx";
import { Icon, type IconName } from "../components/icon.tsx";
import { ErrorNote, Loading } from "../components/states.tsx";
import { syncNow } from "../data/actions.ts";
import { useApi } from "../data/cache.ts";
import { queryString } from "../data/http.ts";
import { agentName, projectAndDay, titleOf } from "../labels.ts";
import { nextTheme } from "./theme.ts";
import { VIEWS } from "./views.tsx";

const MATCHES_SHOWN = 30;
const RECENT_SHOWN = 5;

interface Choice {
  id: string;
  icon: IconName;
  name: string;
  note?: string;
  run: () => unknown;
}

export function usePaletteKey(toggle: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    toggle();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

const folded = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const sessionChoice = (entry: PaletteEntry): Choice => ({
  id: `session ${entry.id}`,
  icon: "sessions",
  name: titleOf(entry.title),
  note: projectAndDay(entry),
  run: () => navigate(`/sessions/${entry.id}`),
});

const commands = (): Choice[] => [
  ...VIEWS.map(({ path, icon, name }) => ({ id: path, icon, name, run: () => navigate(path) })),
  { id: "sync", icon: "sync", name: "Sync now", run: syncNow },
  { id: "theme", icon: "theme", name: "Change the theme", run: nextTheme },
];

/** Matched here, since cmdk would render every session in order to score it. */
function useChoices(typed: string, entries: PaletteEntry[] | undefined): Record<string, Choice[]> {
  const index = useMemo(
    () =>
      (entries ?? []).map((entry) => {
        const facts = [
          entry.title,
          entry.project,
          entry.model,
          agentName(entry.tool),
          formatDate(entry.started_at),
        ];
        return { entry, text: folded(facts.join(" ")) };
      }),
    [entries],
  );
  const words = folded(typed).split(/\s+/);
  const matches = (text: string) => words.every((word) => text.includes(word));
  const sessions = index
    .filter(({ text }) => matches(text))
    .slice(0, typed ? MATCHES_SHOWN : RECENT_SHOWN)
    .map(({ entry }) => sessionChoice(entry));
  if (!typed) return { Recent: sessions, Commands: commands() };
  const search = () => navigate(`/search${queryString({ q: typed })}`);
  return {
    Commands: commands().filter(({ name }) => matches(folded(name))),
    Sessions: sessions,
    "Full text": [
      { id: "search", icon: "search", name: `Search the transcripts for “${typed}”`, run: search },
    ],
  };
}

export function Palette({ onClose }: { onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const { data, error, isPending } = useApi<PaletteEntry[]>("/sessions/search-index");
  const groups = Object.entries(useChoices(typed.trim(), data)).filter(([, choices]) => choices.length > 0);
  const input = useRef<HTMLInputElement>(null);
  // The modal would focus cmdk's wrapper, which comes first.
  useLayoutEffect(() => input.current?.focus(), []);
  function choose({ run }: Choice) {
    onClose();
    run();
  }
  return (
    <Modal label="Jump to" className="palette" onClose={onClose}>
      <Command label="Jump to a session or view" shouldFilter={false} vimBindings={false} loop>
        <Command.Input
          ref={input}
          value={typed}
          onValueChange={setTyped}
          placeholder="A title, project, model or view…"
        />
        <ErrorNote error={error} />
        {isPending && <Loading />}
        <Command.List>
          {(isPending ? [] : groups).map(([heading, choices]) => (
            <Command.Group key={heading} heading={heading}>
              {choices.map((choice) => (
                <Command.Item key={choice.id} value={choice.id} onSelect={() => choose(choice)}>
                  <Icon name={choice.icon} />
                  <span className="clip">{choice.name}</span>
                  <span className="muted clip optional">{choice.note}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
