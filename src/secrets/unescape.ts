// A whole run of backslashes counts as one, which undoes any depth of nesting in a single pass.
const ESCAPE = /\\+(u[0-9a-fA-F]{4}|[nrtbf"/])?|"/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours start with ESC
const COLOUR = /\x1b\[[\d;]{0,24}[mK]/g;

/**
 * Prepares possibly broken JSON for rules that were written for source files. Quotes, colours and
 * escaped white space become spaces, so they end a word. Only real newlines remain, so lines can
 * still be counted.
 */
export function unescapeJson(raw: string): string {
  return raw.replace(ESCAPE, unescapeOne).replace(COLOUR, " ");
}

function unescapeOne(whole: string, code: string | undefined): string {
  if (code === undefined) return whole === '"' ? " " : "\\";
  if (code === "/") return "/";
  if (code.length === 1) return " ";
  const character = String.fromCharCode(Number.parseInt(code.slice(1), 16));
  return character === "\n" || character === '"' ? " " : character;
}
