import type { Window } from "./prefilter.ts";
import { unescapeJson } from "./unescape.ts";

export interface Piece {
  /** Where the piece begins in the raw text. */
  start: number;
  /** Unescaped, with some of its neighbours' text on each side. */
  text: string;
  /** Matches that start in this part of `text` are the piece's own. The rest are a neighbour's. */
  from: number;
  to: number;
}

export const PIECE_LENGTH = 500_000;
/** More than the longest credential, so one that crosses a cut is still seen whole. */
const OVERLAP = 40_000;

/** Cuts a window to a size the rules can take: V8 overflows its stack on a match of many megabytes. */
export function* unescapedPieces(raw: string, window: Window): Generator<Piece> {
  for (let cut = window.start; cut < window.end; cut += PIECE_LENGTH) {
    const start = Math.max(window.start, cut - OVERLAP);
    const nextCut = cut + PIECE_LENGTH;
    // A cut inside an escape moves this by a few characters, but equally for both neighbours.
    const unescapedOffset = (offset: number) => unescapeJson(raw.slice(start, offset)).length;
    const text = unescapeJson(raw.slice(start, Math.min(window.end, nextCut + OVERLAP)));
    const to = nextCut < window.end ? unescapedOffset(nextCut) : text.length;
    yield { start, text, from: unescapedOffset(cut), to };
  }
}
