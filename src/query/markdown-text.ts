// Puts transcript text into Markdown so that a viewer neither runs nor fetches anything in it.

const FENCE = /^([ \t]*)(`{3,}|~{3,})(.*)$/s;
const CLOSING_FENCE = /^ {0,3}(`+|~+)[ \t]*$/;
const OPENS_MARKUP = /<(?=[a-z/!?])|!(?=\[)/i;
const ESCAPE_CODE_OR_MARKUP = new RegExp(`\\\\.|\`[^\`]+\`|${OPENS_MARKUP.source}`, "gi");

/** One line with no Markdown in it. An underscore inside a word means nothing, and stays readable. */
export const inline = (text: string) =>
  text.replace(/\s+/g, " ").replace(/[\\`*~[\]<>&!|]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");

export function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/**
 * Prose keeps its Markdown, but HTML and images become text. Where an indented fence ends depends on
 * the list around it, so every fence is moved to the margin, and one left open is closed.
 */
export function prose(text: string): string {
  let open: { marker: string; indent: number } | undefined;
  const lines = text.split(/\r\n?|\n/).map((line) => {
    if (open) {
      const code = line.slice(Math.min(open.indent, line.search(/[^ \t]|$/)));
      if (CLOSING_FENCE.exec(code)?.[1]?.startsWith(open.marker)) open = undefined;
      return code;
    }
    const [, indent = "", marker, rest = ""] = FENCE.exec(line) ?? [];
    if (!marker || (marker.startsWith("`") && rest.includes("`"))) return defuseLine(line);
    open = { marker, indent: indent.length };
    // Some viewers take a line with a bar for the head of a table.
    return marker + rest.replaceAll("|", " ");
  });
  return [...lines, ...(open ? [open.marker] : [])].join("\n");
}

// A line that loses its later backticks must not turn into a fence.
const defuseLine = (line: string) =>
  line.replace(ESCAPE_CODE_OR_MARKUP, defuse).replace(/^([ \t]*)(?=`{3,}[^`]*$)/, "$1\\");

/** A viewer may pair backticks otherwise than is done here, so code that holds markup does not rely on them. */
function defuse(found: string): string {
  if (found.length === 1) return `\\${found}`;
  return found.startsWith("`") && OPENS_MARKUP.test(found)
    ? `<code>${inline(found.slice(1, -1))}</code>`
    : found;
}
