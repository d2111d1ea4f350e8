import stringWidth from "string-width";

/** Breaks long lines between words, and keeps their indent. A word wider than the room is left to the terminal. */
export const wrap = (text: string, width: number) => text.replace(/.+/g, (line) => wrapLine(line, width));

function wrapLine(line: string, width: number): string {
  if (line.length * 2 <= width) return line;
  const indent = " ".repeat(Math.min(line.search(/[^ ]|$/), width / 2));
  let used = 0;
  return line.replace(/( *)([^ ]*)/g, (whole, gap: string, word: string) => {
    const size = stringWidth(word.slice(0, 2 * width));
    const fits = used === 0 || word === "" || used + gap.length + size <= width;
    used = (fits ? used + gap.length : indent.length) + size;
    return fits ? whole : `\n${indent}${word}`;
  });
}
