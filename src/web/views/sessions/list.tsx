import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef, useState } from "react";
import type { Filters } from "../../../shapes.ts";
import { Failure } from "../../components/states.tsx";
import { byIds, deleteRequest, setArchived } from "../../data/actions.ts";
import { useKeys } from "../../hooks/use-keys.ts";
import { usePages } from "../../hooks/use-pages.ts";
import { sessionPages } from "./pages.ts";
import { lastPlace } from "./place.ts";
import { SessionCells } from "./row.tsx";
import { ListToolbar } from "./toolbar.tsx";
import { useCursor } from "./use-cursor.ts";
import { useSelection } from "./use-selection.ts";

const ROW_HEIGHT = 60;

export function SessionList({ filters, total }: { filters: Filters; total: number }) {
  const scroller = useRef<HTMLDivElement>(null);
  const [address] = useState(location.pathname + location.search);
  const [start] = useState(lastPlace.address === address ? { ...lastPlace } : { offset: 0, cursor: null });
  const selection = useSelection(filters);
  const { cursor, follow, focusedId, move } = useCursor(scroller, total, start.cursor);
  const virtualizer = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: start.offset,
    overscan: 8,
    // The row with the focus stays, however far the list scrolls.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), cursor ?? range.startIndex])].sort((a, b) => a - b),
  });
  const items = virtualizer.getVirtualItems();
  const paged = sessionPages(filters);
  const { pageAt, failed } = usePages(
    paged,
    items.map(({ index }) => index),
    total,
  );
  useEffect(() => void Object.assign(lastPlace, { address, cursor, offset: virtualizer.scrollOffset ?? 0 }));

  function withTargets(act: (ids: number[]) => unknown) {
    const ids = selection.ids.size > 0 ? [...selection.ids] : [focusedId() ?? []].flat();
    if (ids.length > 0) act(ids);
  }
  const archive = () =>
    withTargets(async (ids) => (await setArchived(ids, !filters.archived)) && selection.clear());
  const remove = () =>
    withTargets((ids) => deleteRequest.set({ selection: byIds(ids), onDeleted: selection.clear }));
  const step = (by: number) => () => virtualizer.scrollToIndex(move(by, virtualizer.range?.startIndex ?? 0));
  useKeys({
    ...{ j: step(1), ArrowDown: step(1), k: step(-1), ArrowUp: step(-1) },
    ...{ g: step(-total), Home: step(-total), G: step(total), End: step(total) },
    x: () => [focusedId() ?? []].flat().map(selection.toggle),
    ...{ a: selection.selectAll, Escape: selection.clear, e: archive, "#": remove, Delete: remove },
  });

  // Two pages that were read at different times can both hold a session.
  const seen = new Set<number>();
  const rows = items.map(({ index, start: top }) => {
    const session = pageAt(index)?.sessions[index % paged.pageSize];
    const place = { height: ROW_HEIGHT, transform: `translateY(${top}px)` };
    if (!session || seen.has(session.id))
      return <li key={`gap ${index}`} className="row skeleton" style={place} />;
    seen.add(session.id);
    const tabIndex = index === (cursor ?? virtualizer.range?.startIndex) ? 0 : -1;
    return (
      <li
        key={session.id}
        className="row"
        style={place}
        data-index={index}
        data-id={session.id}
        aria-posinset={index + 1}
        aria-setsize={total}
        onFocus={() => follow(index)}
      >
        <label className="row-check">
          <input
            type="checkbox"
            aria-label={`Select session ${session.id}`}
            tabIndex={tabIndex}
            checked={selection.ids.has(session.id)}
            onChange={({ nativeEvent }) =>
              (nativeEvent as MouseEvent).shiftKey
                ? selection.extendTo(session.id)
                : selection.toggle(session.id)
            }
          />
        </label>
        <SessionCells session={session} tabIndex={tabIndex} />
      </li>
    );
  });

  return (
    <div className="session-list">
      <ListToolbar
        total={total}
        selection={selection}
        isArchived={Boolean(filters.archived)}
        onArchive={archive}
        onDelete={remove}
      />
      {failed && <Failure query={failed} />}
      <div ref={scroller} className="scroller">
        <ul aria-label="Sessions" style={{ height: virtualizer.getTotalSize() }}>
          {rows}
        </ul>
      </div>
    </div>
  );
}
