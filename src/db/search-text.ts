// What the search index is given for each message. A change here leaves older archives indexed the old way.
import { leaves, parseJson } from "../sources/json.ts";
import type { Part, Utterance } from "../sources/types.ts";

/** Kinds of text, in the order that search ranks them. */
export const Rank = {
  title: 0,
  prompt: 1,
  reply: 2,
  reasoning: 3,
  toolInput: 4,
  output: 5,
  spill: 6,
  injected: 7,
};

const RANKS = 8;
const MAX_SEQ = 2 ** 24;

const NON_ASCII = /[^\0-\x7f]+/g;
// Only marks that are accents: those of Japanese and Indic scripts make another word, and U+0338 makes = into ≠.
const ACCENTS = /[\u0300-\u0337\u0339-\u036f\u0591-\u05c7\u064b-\u065f]|\p{Variation_Selector}/gu;
const NOT_IN_WORD = /[^\p{L}\p{N}\p{M}]/gu;
// These scripts leave no space between words, so each character is a term.
export const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const EVERY_UNSPACED = new RegExp(UNSPACED, "gu");
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", ς: "σ", ø: "o", ł: "l", đ: "d", ı: "i", "’": "'" };
const SPECIAL_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

// Normalizing sorts each letter's marks, in a time that grows with the square of their number.
const PILE_OF_MARKS = /([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+/gu;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one
const COLOR_CODE = /\x1b\[[\d;]*[mK]/g;

/** Arrows, dashes and box lines recur by the million. */
function remembering(change: (run: string) => string): (run: string) => string {
  const remembered = new Map<string, string>();
  return (run) => {
    if (run.length > 3) return change(run);
    let changed = remembered.get(run);
    if (changed === undefined) {
      changed = change(run);
      if (remembered.size < 10_000) remembered.set(run, changed);
    }
    return changed;
  };
}

const foldRun = remembering((run) => {
  const parted = run.replace(PILE_OF_MARKS, "$1").normalize("NFKD");
  const bare = parted.toLowerCase().replace(ACCENTS, "").normalize("NFC");
  return bare.replace(SPECIAL_LETTERS, (letter) => PLAIN_LETTERS[letter] ?? letter);
});

/** Where each stretch that folding lengthens or shortens ends, in the folded text (up to a place) and in the original. */
export function foldShifts(text: string, upTo: number): [folded: number, original: number][] {
  const shifts: [number, number][] = [];
  let drift = 0;
  for (const { 0: run, index } of text.matchAll(NON_ASCII)) {
    if (index + drift > upTo) break;
    if (foldRun(run).length === run.length) continue;
    for (const { 0: letter, index: within } of run.matchAll(/\P{M}?\p{M}+|./gsu)) {
      drift += foldRun(letter).length - letter.length;
      shifts.push([index + within + letter.length + drift, index + within + letter.length]);
    }
  }
  return shifts;
}

/** Text without case or accents. */
export const fold = (text: string): string => text.replace(NON_ASCII, foldRun).toLowerCase();

const indexRun = remembering((run) => foldRun(run).replace(NOT_IN_WORD, " ").replace(EVERY_UNSPACED, " $& "));

/** Text that SQLite's ASCII tokenizer splits into folded words. */
export const indexable = (text: string): string => text.replace(NON_ASCII, indexRun);

export function rankOf(message: Utterance, part: Part): number {
  if (part.type === "tool_use") return Rank.toolInput;
  if (part.type === "thinking") return Rank.reasoning;
  if (part.type !== "text") return Rank.output;
  if (part.isInjected || message.role === "system") return Rank.injected;
  // A subagent's prompt was written by a model.
  return message.role === "user" && !message.isSidechain ? Rank.prompt : Rank.reply;
}

/** The end of a colour code would stick to the word after it. */
const uncolored = (text: string) => (text.includes("\x1b") ? text.replace(COLOR_CODE, "") : text);

export function textOf(part: Part): string {
  return uncolored(
    part.type === "tool_use" ? [part.toolName ?? "", ...leaves(part.input)].join("\n") : (part.text ?? ""),
  );
}

/** A row of the index. `place` is its `seq * RANKS + rank`, counted from the start of a block or a session. */
export interface IndexRow {
  place: number;
  body: string;
}

export const placeOf = (seq: number, rank: number) => seq * RANKS + rank;

// The row id holds all that ranking needs, so that it reads no other table.
export const rowIdOf = (sessionId: number, place: number) => sessionId * MAX_SEQ * RANKS + place;

export const sessionOfRow = (rowId: number) => Math.floor(rowId / RANKS / MAX_SEQ);

export const rankOfRow = (rowId: number) => rowId & (RANKS - 1);

export const splitRowId = (rowId: number) => ({
  sessionId: sessionOfRow(rowId),
  seq: Math.floor(rowId / RANKS) % MAX_SEQ,
  rank: rankOfRow(rowId),
});

/** One row for each kind of text in the message, in the order of their places. */
export function indexRowsOf(message: Utterance, seq: number): IndexRow[] {
  const bodies: string[] = [];
  for (const part of message.parts) {
    const text = textOf(part);
    const rank = rankOf(message, part);
    if (text) bodies[rank] = bodies[rank] ? `${bodies[rank]}\n${text}` : text;
  }
  return bodies.flatMap((body, rank) => ({ place: placeOf(seq, rank), body: indexable(body) }));
}

/** A saved output is plain text, or JSON whose escapes would glue words together. */
export function spillTextOf(bytes: Buffer): string {
  const text = bytes.toString();
  const value = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  return uncolored(value === undefined ? text : leaves(value).join("\n"));
}

export const spillRowOf = (bytes: Buffer): IndexRow => ({
  place: placeOf(0, Rank.spill),
  body: indexable(spillTextOf(bytes)),
});

export const titleRowOf = (title: string): IndexRow => ({
  place: placeOf(0, Rank.title),
  body: indexable(title),
});
