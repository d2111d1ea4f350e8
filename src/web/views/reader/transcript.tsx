import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useEffectEvent, useRef } from "react";
import { navigate, useLocationProperty } from "wouter/use-browser-location";
import { withCommas } from "../../../format.ts";
import { Failure } from "../../components/states.tsx";
import { useKeys } from "../../hooks/use-keys.ts";
import { usePages } from "../../hooks/use-pages.ts";
import { useReading } from "./context.ts";
import { Find } from "./find.tsx";
import { isBlank, MessageView } from "./message.tsx";
import { messagePages } from "./pages.ts";
import { usePin } from "./use-pin.ts";

const ESTIMATED_HEIGHT = 64;
const MARGIN = 16;
const estimateSize = () => ESTIMATED_HEIGHT;

function useTarget(count: number): number | null {
  const [, seq] = /^#message-(\d+)$/.exec(useLocationProperty(() => location.hash)) ?? [];
  return seq === undefined ? null : Math.min(Number(seq), count - 1);
}

export function Transcript({ count }: { count: number }) {
  const scroller = useRef<HTMLElement>(null);
  const target = useTarget(count);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize,
    initialOffset: (target ?? 0) * ESTIMATED_HEIGHT,
    overscan: 6,
    paddingStart: MARGIN,
    paddingEnd: 4 * MARGIN,
    scrollPaddingStart: MARGIN,
  });
  const items = virtualizer.getVirtualItems();
  const paged = messagePages(useReading().sessionId);
  const { pageAt, failed } = usePages(
    paged,
    items.map(({ index }) => index),
    count,
  );
  const messageAt = (seq: number) => pageAt(seq)?.[seq % paged.pageSize];
  const { pinned, pinTo } = usePin(virtualizer);
  const topmost = () =>
    virtualizer.getVirtualItemForOffset((virtualizer.scrollOffset ?? 0) + MARGIN + 1)?.index ?? 0;

  const arrive = useEffectEvent((seq: number | null) =>
    seq === null ? scroller.current?.focus() : pinTo(seq),
  );
  useEffect(() => arrive(target), [target]);

  // Someone who is reading the last message of a running session stays with the last message.
  const previousCount = useRef(count);
  const follow = useEffectEvent(() => {
    const last = items.find(({ index }) => index === previousCount.current - 1);
    const offset = virtualizer.scrollOffset ?? 0;
    if (last && offset > 0 && last.end <= offset + (scroller.current?.clientHeight ?? 0))
      pinTo(count - 1, false);
  });
  useEffect(() => {
    if (count > previousCount.current) follow();
    previousCount.current = count;
  }, [count]);

  const current = () => pinned() ?? topmost();
  function show(seq: number) {
    navigate(`#message-${seq}`, { replace: true });
    pinTo(seq);
  }
  function step(by: number) {
    for (let seq = current() + by; seq >= 0 && seq < count; seq += by) {
      const message = messageAt(seq);
      if (!message || !isBlank(message)) return pinTo(seq);
    }
  }
  const [first, last] = [() => pinTo(0), () => pinTo(count - 1)];
  useKeys({ j: () => step(1), k: () => step(-1), g: first, Home: first, G: last, End: last });

  return (
    <div className="transcript">
      {failed && <Failure query={failed} />}
      <div className="position">
        <Find count={count} scroller={scroller} current={current} onFound={show} />
        <span className="place">
          {withCommas(topmost() + 1)} / {withCommas(count)}
        </span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <section ref={scroller} className="scroller" aria-label="Transcript" tabIndex={0}>
        <div className="messages" style={{ height: virtualizer.getTotalSize() }}>
          {items.map(({ index, start, size }) => {
            const message = messageAt(index);
            const transform = `translateY(${start}px)`;
            if (!message)
              return <div key={`gap ${index}`} className="skeleton" style={{ transform, height: size }} />;
            return (
              <div key={index} ref={virtualizer.measureElement} data-index={index} style={{ transform }}>
                <MessageView message={message} page={pageAt(index) ?? []} isTarget={index === target} />
              </div>
            );
          })}
        </div>
      </section>
    </div>
  );
}
