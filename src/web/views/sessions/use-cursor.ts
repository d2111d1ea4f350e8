import { type RefObject, useEffect, useRef, useState } from "react";

/** The row that has the keyboard. The focus decides which, since a live update can move a row. */
export function useCursor(list: RefObject<HTMLElement | null>, count: number, initial: number | null) {
  const [wanted, setWanted] = useState(initial);
  const isMoving = useRef(initial !== null);
  const cursor = wanted === null ? null : Math.min(wanted, count - 1);
  const focusedRow = () => list.current?.querySelector<HTMLElement>("[data-index]:focus-within");

  // After each render, as the row may only now have loaded, or have taken the place of one that went.
  useEffect(() => {
    if (cursor === null || !(isMoving.current || document.activeElement === document.body)) return;
    const link = list.current?.querySelector<HTMLElement>(`[data-index="${cursor}"] a`);
    link?.focus({ preventScroll: true });
    if (link) isMoving.current = false;
  });

  return {
    cursor,
    follow: setWanted,
    focusedId: () => Number(focusedRow()?.dataset.id) || null,
    /** Returns the row that it moved to. */
    move(by: number, firstOnScreen: number): number {
      const focused = isMoving.current ? undefined : focusedRow()?.dataset.index;
      const from = Number(focused ?? cursor ?? firstOnScreen - 1);
      const to = Math.max(0, Math.min(count - 1, from + by));
      const link = list.current?.querySelector<HTMLElement>(`[data-index="${to}"] a`);
      link?.focus({ preventScroll: true });
      isMoving.current = !link;
      setWanted(to);
      return to;
    },
  };
}
