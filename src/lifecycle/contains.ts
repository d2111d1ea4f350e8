// Exact, exhaustive text matching. It reads the stored bytes, since the index knows only words.
import { type SQL, sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { readStoredBytes } from "../db/stored-bytes.ts";
import { keptTitles } from "../db/titles.ts";

const SHORT_ESCAPES: Record<string, string> = {
  "\n": "n",
  "\r": "r",
  "\t": "t",
  "\b": "b",
  "\f": "f",
  '"': '"',
  "/": "/",
};
const UNESCAPED = Object.fromEntries(Object.entries(SHORT_ESCAPES).map(([char, letter]) => [letter, char]));
const ESCAPE = /\\(?:u([0-9a-fA-F]{4})|([\\nrtbf"/]))/g;
// Tool arguments are JSON inside a JSON string, and can hold more JSON.
const MAX_NESTING = 4;
const LINE_END = /\r\n?|\n/g;
const PREFILTER_LENGTH = 24;
// JSON writers leave these as they are, so a run of them can be looked for without decoding.
const PLAIN_RUN = /[\w .,:;()[\]{}@#$%^*?!|~-]+/g;
const ESCAPED_PLAIN = /\\u00(?:[2-6][0-9a-f]|7[0-9a-e])/i;

export async function sessionsContaining(db: Db, text: string, scope: SQL): Promise<number[]> {
  const needles = spellingsOf(text);
  const inTitle = sql`${session.id} in (select owner from ${keptTitles} where instr(text, ${text}) > 0) and ${scope}`;
  const holders = new Set(await selectValues(db, session.id, sql`${session} where ${inTitle}`));
  const matchers = needles.map(matcherFor);
  const overlap = Math.max(...needles.map((needle) => Buffer.byteLength(needle)));
  let previous: { versionId: number; ending: Buffer } | undefined;
  for await (const { sessionId, versionId, bytes } of readStoredBytes(db, scope, (id) => holders.has(id))) {
    // Text of several lines can start in one block of a side file and end in the next.
    const seam =
      previous?.versionId === versionId
        ? Buffer.concat([previous.ending, bytes.subarray(0, overlap)])
        : undefined;
    if (matchers.some((matches) => matches(bytes) || (seam && matches(seam)))) holders.add(sessionId);
    previous = {
      versionId,
      ending: bytes.length >= overlap || !seam ? bytes.subarray(-overlap) : seam.subarray(-overlap),
    };
  }
  return [...holders];
}

/** The same text as another system's line ends would have it. */
const spellingsOf = (text: string) => [
  ...new Set([text, text.replace(LINE_END, "\n"), text.replace(LINE_END, "\r\n")]),
];

export function matcherFor(needle: string): (bytes: Buffer) => boolean {
  const anchor = (needle.match(PLAIN_RUN) ?? []).reduce((a, b) => (b.length > a.length ? b : a), "");
  const anyEscaping = new RegExp(needle.slice(0, PREFILTER_LENGTH).split("").map(anySpelling).join(""), "g");
  const hasShortEscapes = [...needle].some((character) => character === "\\" || character in SHORT_ESCAPES);
  return (bytes) => {
    if (bytes.includes(needle)) return true;
    // Escapes of plain characters are rare, and can hide the text from both of the shortcuts below.
    if (bytes.includes("\\u00") && ESCAPED_PLAIN.test(bytes.toString("latin1")))
      return holdsEscaped(bytes.toString(), needle, MAX_NESTING);
    if (anchor === needle || !bytes.includes(anchor)) return false;
    if (!hasShortEscapes && !bytes.includes("\\u")) return false;
    const text = bytes.toString();
    anyEscaping.lastIndex = 0;
    for (let match = anyEscaping.exec(text); match; match = anyEscaping.exec(text)) {
      const end = text.indexOf("\n", match.index) + 1 || text.length;
      if (holdsEscaped(text.slice(text.lastIndexOf("\n", match.index) + 1, end), needle, MAX_NESTING))
        return true;
      anyEscaping.lastIndex = end;
    }
    return false;
  };
}

/** A pattern for one UTF-16 unit, raw or escaped any number of times. */
function anySpelling(unit: string): string {
  const hex = unit.charCodeAt(0).toString(16).padStart(4, "0");
  const anyCase = hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const short = unit === "\\" ? "\\\\" : SHORT_ESCAPES[unit];
  return `(?:\\u${hex}|\\\\{1,${2 ** MAX_NESTING}}(?:u${anyCase}${short ? `|${short}` : ""}))`;
}

function holdsEscaped(text: string, needle: string, depth: number): boolean {
  if (text.includes(needle)) return true;
  if (depth === 0 || !text.includes("\\")) return false;
  // Unescaping without parsing also reaches broken lines, and JSON inside other text.
  return holdsEscaped(unescapeJson(text), needle, depth - 1);
}

const unescapeJson = (text: string) =>
  text.replace(ESCAPE, (_, hex, letter) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (UNESCAPED[letter] ?? letter),
  );
