import { HINTS, type Hint } from "./hints.ts";

export interface Window {
  start: number;
  end: number;
}

/** Room on each side of a hint, for a URL's scheme, a JWT's header or the value after a name. */
const MARGIN = 512;
const HASH_MASK = 0x7fff;
const WORD_END = /[ \t\r\n"]/g;

const CHECKS = HINTS.map((hint) => ({ pattern: compile(hint), reach: hint.reach ?? MARGIN }));
const CHECKS_BY_HASH = indexByOpening();

/**
 * The parts of raw text that may hold a credential, in order and apart from each other, so the
 * work stays linear however dense the hints are.
 */
export function findWindows(text: string): Window[] {
  const windows: Window[] = [];
  // One regular expression for all hints is about four times slower than this table look-up.
  let hash = 0;
  for (let index = 0; index < text.length; index++) {
    hash = roll(hash, text.charCodeAt(index));
    const candidates = CHECKS_BY_HASH[hash];
    if (candidates) tryHints(text, index - 2, candidates, windows);
  }
  return windows;
}

function tryHints(text: string, at: number, candidates: number, windows: Window[]): void {
  for (const [bit, { pattern, reach }] of CHECKS.entries()) {
    if ((candidates & (1 << bit)) === 0) continue;
    pattern.lastIndex = at;
    if (pattern.test(text)) cover(text, Math.max(0, at - MARGIN), pattern.lastIndex + reach, windows);
  }
}

function cover(text: string, start: number, atLeast: number, windows: Window[]): void {
  const last = windows.at(-1);
  if (last && atLeast <= last.end) return;
  // Stopping inside a word would turn a long token into a shorter, different one.
  WORD_END.lastIndex = atLeast;
  const end = WORD_END.test(text) ? WORD_END.lastIndex : Math.max(atLeast, text.length);
  if (last && start <= last.end) last.end = end;
  else windows.push({ start, end });
}

/** Hashes the last three characters. Five bits of each are kept, which also ignores case. */
function roll(hash: number, code: number): number {
  return ((hash << 5) | (code & 31)) & HASH_MASK;
}

/** For each hash, one bit per hint (so at most 32) that can open with those three characters. */
function indexByOpening(): Uint32Array {
  const table = new Uint32Array(HASH_MASK + 1);
  for (const [bit, { starts }] of HINTS.entries()) {
    for (const start of starts) {
      const hash = [0, 1, 2].map((index) => start.charCodeAt(index)).reduce(roll, 0);
      table[hash] = (table[hash] ?? 0) | (1 << bit);
    }
  }
  return table;
}

function compile({ starts, next }: Hint): RegExp {
  const literals = starts.map((start) => start.replace(/[.\\]/g, "\\$&"));
  return new RegExp(`(?:${literals.join("|")})(?:${next.source})`, "iy");
}
