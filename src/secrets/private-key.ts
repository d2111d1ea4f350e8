import type { Match } from "./match.ts";

export const PRIVATE_KEY = "private-key";

const HEADER = /-----BEGIN ((?:[A-Z]{2,10} )?PRIVATE KEY(?: BLOCK)?)-----/g;
const BASE64_RUN = /[A-Za-z0-9+/=]+/g;
/** Line numbers, and the "+" that joins string literals. */
const GUTTER = /^L?[\d+]*$/;
const LONGEST_BODY = 24_000;
/** Room for fields such as `DEK-Info` before the first line of the key. */
const LONGEST_PREAMBLE = 200;
const SHORTEST_FULL_LINE = 60;

/**
 * Finds PEM keys as agents show them: with line numbers, inside a diff or cut short. The value is
 * the key without those additions.
 */
export function matchPrivateKeys(text: string): Match[] {
  return Array.from(text.matchAll(HEADER)).flatMap(({ 0: header, 1: label, index: start }) => {
    const rest = text.slice(start + header.length, start + LONGEST_BODY);
    const end = rest.indexOf("-----");
    const closed = end !== -1 && /^-{5,6}END/.test(rest.slice(end));
    const lines = keyLines(end === -1 ? rest : rest.slice(0, end), closed, text[start - 1] === "+");
    if (lines.length === 0) return [];
    const value = [header, ...lines, ...(closed ? [`-----END ${label}-----`] : [])].join("\n");
    return [{ kind: PRIVATE_KEY, value, start }];
  });
}

function keyLines(body: string, closed: boolean, addedInDiff: boolean): string[] {
  const lines: string[] = [];
  for (const { 0: run, index } of body.matchAll(BASE64_RUN)) {
    const line = addedInDiff ? run.replace(/^\+/, "") : run;
    if (GUTTER.test(line)) continue;
    const full = line.length >= SHORTEST_FULL_LINE && /[a-z]/.test(line) && /[A-Z]/.test(line);
    // Without a footer, a short last line cannot be told from the prose after the key.
    if (full || (closed && lines.length > 0)) lines.push(line);
    else if (lines.length > 0 || index > LONGEST_PREAMBLE) break;
  }
  return lines;
}
