import stringWidth from "string-width";
import { inertLine } from "../text.ts";
import type { Colors } from "./app.ts";
import { stdout } from "./output.ts";

export interface Column<Row> {
  title: string;
  cell(row: Row): string | number | null;
  isNumeric?: boolean;
  /** Gives way on a narrow terminal: cut at that end, down to this many characters. */
  shrinks?: { end: "start" | "end"; to: number };
  /** Left out, last first, when shrinking is not enough. */
  isOptional?: boolean;
  color?: "dim" | "cyan" | "yellow" | "green" | "bold";
}

const GAP = "  ";

/** Cuts text to a width in terminal cells. */
export function clip(text: string, width: number, end: "start" | "end" = "end"): string {
  if (stringWidth(text) <= width) return text;
  const characters = end === "end" ? [...text] : [...text].reverse();
  let used = 1;
  const kept = characters.slice(
    0,
    characters.findIndex((character) => {
      used += stringWidth(character);
      return used > width;
    }),
  );
  return end === "end" ? `${kept.join("")}…` : `…${kept.reverse().join("")}`;
}

export function renderTable<Row>(
  rows: Row[],
  columns: Column<Row>[],
  colors: Colors,
  room = stdout.width,
): string[] {
  const laidOut = columns.map((column) => {
    const cells = rows.map((row) => inertLine(String(column.cell(row) ?? "")).slice(0, 1000));
    const width = cells.reduce((widest, cell) => Math.max(widest, stringWidth(cell)), column.title.length);
    return { ...column, cells, width, least: Math.min(width, column.shrinks?.to ?? width) };
  });
  const excess = (of: "width" | "least") =>
    laidOut.reduce((sum, column) => sum + column[of] + GAP.length, -GAP.length) - room;
  while (excess("least") > 0 && laidOut.some(({ isOptional }) => isOptional)) {
    laidOut.splice(
      laidOut.findLastIndex(({ isOptional }) => isOptional),
      1,
    );
  }
  for (let over = excess("width"); over > 0; over--) {
    const loosest = laidOut.reduce((a, b) => (b.width / b.least > a.width / a.least ? b : a));
    if (loosest.width > loosest.least) loosest.width--;
  }

  const line = (cellOf: (column: (typeof laidOut)[number]) => string, style?: "dim") =>
    laidOut
      .map((column, at) => {
        const text = clip(cellOf(column), column.width, column.shrinks?.end);
        const padding = " ".repeat(Math.max(0, column.width - stringWidth(text)));
        const color = style ?? column.color;
        const shown = color ? colors[color](text) : text;
        return column.isNumeric ? padding + shown : at === laidOut.length - 1 ? shown : shown + padding;
      })
      .join(GAP);
  return [line(({ title }) => title, "dim"), ...rows.map((_, row) => line(({ cells }) => cells[row] ?? ""))];
}
