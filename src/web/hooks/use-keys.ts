import { useEffect, useEffectEvent } from "react";

// Only these act again while held. A held `e` would archive row after row.
const MOVES = new Set(["j", "k", "ArrowDown", "ArrowUp", "n", "N"]);

const isTyping = (target: EventTarget | null) =>
  target instanceof Element && target.matches("input:not([type=checkbox]), select, textarea");

/** Single-key shortcuts, by `KeyboardEvent.key`. They rest while a field or a dialog has the keyboard. */
export function useKeys(handlers: Record<string, (() => unknown) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const handler = handlers[event.key];
    if (!handler || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (isTyping(event.target) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (!event.repeat || MOVES.has(event.key)) handler();
  });
  useEffect(() => {
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
}
