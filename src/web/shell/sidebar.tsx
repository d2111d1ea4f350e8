import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { Button } from "../components/button.tsx";
import { Icon } from "../components/icon.tsx";
import { syncNow } from "../data/actions.ts";
import { LiveStatus } from "./status.tsx";
import { nextTheme, theme } from "./theme.ts";
import { VIEWS } from "./views.tsx";

const PALETTE_KEY = /Mac|iP/.test(navigator.platform) ? "⌘K" : "Ctrl K";

/** On a phone it is a bar at the top, with the views behind a menu button. */
export function Sidebar({ onPalette, onKeys }: { onPalette: () => void; onKeys: () => void }) {
  const [path] = useLocation();
  const [isOpen, setOpen] = useState(false);
  const sync = useMutation({ mutationFn: syncNow });
  const current = path.startsWith("/sessions/") ? "/" : path;
  return (
    <header className={isOpen ? "sidebar open" : "sidebar"}>
      <Link href="/" className="brand">
        <Icon name="logo" />
        Decant
      </Link>
      <button type="button" className="palette-button" onClick={onPalette}>
        <Icon name="search" />
        Jump to…
        <kbd>{PALETTE_KEY}</kbd>
      </button>
      <Button
        kind="quiet"
        className="menu-button"
        icon={isOpen ? "close" : "menu"}
        label="Menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      />
      <nav aria-label="Views">
        {VIEWS.map((view) => (
          <Link
            key={view.path}
            href={view.path}
            aria-current={view.path === current ? "page" : undefined}
            onClick={() => setOpen(false)}
          >
            <Icon name={view.icon} />
            {view.name}
          </Link>
        ))}
      </nav>
      <div className="sidebar-foot">
        <LiveStatus />
        <Button
          kind="quiet"
          icon="sync"
          label="Sync now"
          aria-busy={sync.isPending}
          onClick={() => sync.mutate()}
        />
        <Button kind="quiet" icon="theme" label={`Theme: ${theme.useValue()}`} onClick={nextTheme} />
        <Button kind="quiet" icon="keyboard" label="Keyboard shortcuts" onClick={onKeys} />
      </div>
    </header>
  );
}
