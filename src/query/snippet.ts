import { fold, foldShifts } from "../db/search-text.ts";
import { findTerm, MAX_QUERY_LENGTH, type Query, type Span } from "./search-terms.ts";

export type Marks = [open: string, close: string];

/** Private-use characters, which transcript text is stripped of. */
export const HIDDEN_MARKS: Marks = ["\uE000", "\uE001"];

const BEFORE = 50;
const LENGTH = 200;

/** One line of `text` around the first match, with the matches in it marked. */
export function snippetOf(text: string, query: Query, [open, close]: Marks): string {
  const folded = fold(text);
  const first = Math.min(...query.terms.map((term) => findTerm(folded, term)?.[0] ?? folded.length));
  const anchor = first === folded.length ? 0 : first;
  // Far enough for the longest phrase that starts in view.
  const near = folded.slice(0, anchor + LENGTH + 2 * MAX_QUERY_LENGTH);
  const spans: Span[] = [];
  for (const term of query.terms) {
    for (
      let span = findTerm(near, term, anchor);
      span && span[0] < anchor + LENGTH;
      span = findTerm(near, term, span[1])
    ) {
      spans.push(span);
    }
  }

  const shifts = foldShifts(text, anchor + LENGTH);
  const original = (at: number) => {
    const [inFolded, inText] = shifts.findLast(([end]) => end <= at) ?? [0, 0];
    return at - inFolded + inText;
  };
  const start = wordStart(text, Math.max(0, original(anchor) - BEFORE), original(anchor));
  const end = Math.min(text.length, start + LENGTH);
  const piece = (from: number, to: number) => text.slice(from, to).replace(/[\uE000\uE001]/g, "");
  let [snippet, at] = ["", start];
  for (const span of spans.sort(([a], [b]) => a - b)) {
    const [from, to] = [original(span[0]), Math.min(end, original(span[1]))];
    if (from < at || from >= end) continue;
    snippet += piece(at, from) + open + piece(from, to) + close;
    at = to;
  }
  const line = (snippet + piece(at, end)).replace(/\s+/g, " ").trim().toWellFormed();
  return `${start > 0 ? "…" : ""}${line}${end < text.length ? "…" : ""}`;
}

function wordStart(text: string, from: number, limit: number): number {
  const space = from === 0 ? -1 : text.slice(from, limit).search(/\s/);
  return from + space + 1;
}
