import type { Virtualizer } from "@tanstack/react-virtual";
import { useEffect, useLayoutEffect, useRef, useState } from "react";

const OWN_SCROLLING = ["wheel", "touchmove", "pointerdown", "keydown"];

/**
 * Holds one message in view while the messages around it load and take their real heights, until
 * the reader scrolls.
 */
export function usePin(virtualizer: Virtualizer<HTMLElement, Element>) {
  const pin = useRef<{ seq: number; wantsFocus: boolean } | null>(null);
  const [, render] = useState({});

  useLayoutEffect(() => {
    if (!pin.current) return;
    const { seq, wantsFocus } = pin.current;
    virtualizer.scrollToIndex(seq, { align: "start" });
    const message = document.getElementById(`message-${seq}`);
    if (!message || !wantsFocus) return;
    // Not from a field, where the next letters would then act as shortcuts.
    if (!document.activeElement?.matches("input")) message.focus({ preventScroll: true });
    pin.current.wantsFocus = false;
  });

  useEffect(() => {
    // A shortcut has been handled by now, and may just have set the pin.
    const release = (event: Event) => {
      if (!event.defaultPrevented) pin.current = null;
    };
    for (const type of OWN_SCROLLING) addEventListener(type, release, { passive: true });
    return () => {
      for (const type of OWN_SCROLLING) removeEventListener(type, release);
    };
  }, []);

  return {
    pinned: () => pin.current?.seq,
    pinTo(seq: number, wantsFocus = true) {
      pin.current = { seq, wantsFocus };
      render({});
    },
  };
}
