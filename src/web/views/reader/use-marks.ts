import { type RefObject, useEffect } from "react";
import { patternFor } from "./find-message.ts";

const NAME = "found";

function rangesOf(root: HTMLElement, pattern: RegExp): Highlight {
  const ranges = new Highlight();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const { index, 0: match } of (node.textContent ?? "").matchAll(pattern)) {
      ranges.add(
        new StaticRange({
          startContainer: node,
          startOffset: index,
          endContainer: node,
          endOffset: index + match.length,
        }),
      );
    }
  }
  return ranges;
}

/** Marks a text wherever it is drawn below `root`, without touching the elements that React owns. */
export function useMarks(root: RefObject<HTMLElement | null>, text: string): void {
  useEffect(() => {
    const element = root.current;
    if (!element || !text) return;
    const mark = () => CSS.highlights.set(NAME, rangesOf(element, patternFor(text)));
    const observer = new MutationObserver(mark);
    observer.observe(element, { childList: true, subtree: true });
    mark();
    return () => {
      observer.disconnect();
      CSS.highlights.delete(NAME);
    };
  }, [root, text]);
}
