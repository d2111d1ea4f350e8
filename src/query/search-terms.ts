// Reads a query as text. Nothing in it is an operator but a pair of double quotes.
import { fold, indexable, UNSPACED } from "../db/search-text.ts";
import { invalid } from "../errors.ts";

export const MAX_QUERY_LENGTH = 4096;
const MAX_TOKENS = 64;
const MAX_PHRASE_GAP = 200;
const PHRASE_OR_WORD = /["“”„]\s*([^\s"“”„][^"“”„]*)["“”]|\S+/g;
const TOKEN = /[a-z0-9\u0080-\uffff]+/g;

/** A word, or the words of a phrase, folded. */
export interface Term {
  words: string[];
  isPrefix: boolean;
}

export interface Query {
  terms: Term[];
  /** What the index is asked. Empty when the query has no letter or digit. */
  match: string;
  /** The index knows neither positions nor punctuation, so anything but plain words is checked against the text. */
  needsCheck: boolean;
  /** The first word as typed and as folded, for a scan when the index has nothing to be asked. */
  spellings: string[];
}

export type Span = [start: number, end: number];

const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

const tokensOf = (word: string): string[] => indexable(word).toLowerCase().match(TOKEN) ?? [];

export function parseQuery(typed: string): Query {
  if (typed.length > MAX_QUERY_LENGTH)
    throw invalid(`the query is longer than ${MAX_QUERY_LENGTH} characters`);
  const found = [...typed.toWellFormed().matchAll(PHRASE_OR_WORD)];
  const terms = found.flatMap(([whole, phrase], at) => {
    // A lone quote is looked for; one that opens a phrase still being typed is not.
    const text = phrase ?? whole.replace(/^"+(?=[^"])/, "");
    const words = wordsOf(fold(text));
    return words.length > 0
      ? [{ text, words, isPrefix: phrase === undefined && at === found.length - 1 }]
      : [];
  });
  const [first] = terms;
  if (!first) throw invalid("the query is empty");

  const quoted = terms.flatMap(({ words, isPrefix }) =>
    words.flatMap((word) => {
      const tokens = tokensOf(word);
      const isOpen = isPrefix && isWordPart(word, word.length - 1);
      return tokens.map((token, at) => `"${token}"${isOpen && at === tokens.length - 1 ? "*" : ""}`);
    }),
  );
  const tokens = [...new Set(quoted)];
  const isPlain = ({ words: [word = "", ...rest] }: Term) => rest.length === 0 && tokensOf(word)[0] === word;
  return {
    terms,
    match: tokens.slice(0, MAX_TOKENS).join(" "),
    needsCheck: tokens.length > MAX_TOKENS || !terms.every(isPlain),
    spellings: [...new Set([wordsOf(first.text), first.words].flatMap((words) => words.slice(0, 1)))],
  };
}

/** Whether the character that covers `at` can be followed by more of the same word. */
function isWordPart(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  if (!(code > 0x7f)) return (code >= 97 && code <= 122) || (code >= 48 && code <= 57);
  const character = String.fromCodePoint(text.codePointAt(code >> 10 === 0x37 && at > 0 ? at - 1 : at) ?? 0);
  return /[\p{L}\p{N}\p{M}]/u.test(character) && !UNSPACED.test(character);
}

const splitsWord = (text: string, at: number) => isWordPart(text, at - 1) && isWordPart(text, at);

/** The first place at or after `from` where folded text holds the term. */
export function findTerm(
  text: string,
  { words: [first = "", ...rest], isPrefix }: Term,
  from = 0,
): Span | undefined {
  for (let start = text.indexOf(first, from); start !== -1; start = text.indexOf(first, start + 1)) {
    if (splitsWord(text, start)) continue;
    let end: number | undefined = start + first.length;
    for (const word of rest) end = end === undefined ? end : endOfNextWord(text, end, word);
    if (end === undefined) continue;
    while (isPrefix && splitsWord(text, end)) end++;
    if (!splitsWord(text, end)) return [start, end];
  }
  return undefined;
}

/** Spaces and punctuation may lie between the words of a phrase. */
function endOfNextWord(text: string, from: number, word: string): number | undefined {
  if (splitsWord(text, from)) return undefined;
  for (let at = from; at < Math.min(text.length, from + MAX_PHRASE_GAP); at++) {
    if (text.startsWith(word, at)) return at + word.length;
    if (isWordPart(text, at) || (text.charCodeAt(at) > 0x7f && /\p{L}/u.test(text.charAt(at)))) break;
  }
  return undefined;
}

export const holdsAll = (folded: string, { terms }: Query) => terms.every((term) => findTerm(folded, term));
