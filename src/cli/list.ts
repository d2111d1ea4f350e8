import { inertLine } from "../text.ts";
import type { App } from "./app.ts";
import type { Option } from "./command.ts";
import type { Column } from "./table.ts";

type Cell = string | number | null;

export interface ListView<Row> {
  /** For a pipe: the cells of one tab-separated line. */
  plain(row: Row): Cell[];
  /** For a terminal. */
  columns: Column<Row>[];
  /** Said on stderr when there are no rows. */
  whenEmpty: string;
}

export const limitOption = (fallback: number): Option => [
  "--limit <n>",
  `At most this many rows; 0 for all (default ${fallback})`,
];

/** A spreadsheet runs a cell that starts like a formula, and takes one behind an apostrophe as text. */
const plainCell = (cell: Cell) =>
  typeof cell === "string" ? inertLine(cell).replace(/^(?= *"?[=+@-])/, "'") : (cell ?? "");

// Even with --quiet, or `ls -q | decant delete -` would pass for the whole list.
export const noteCut = (app: App, limit: number) =>
  app.afterwards(`Showing the first ${limit}; --limit 0 shows all.`);

/** Keeps `limit` rows of a list that may have more, and says so if it does. */
export function cut<Row>(app: App, rows: Row[], limit: number): Row[] {
  if (limit === 0 || rows.length <= limit) return rows;
  noteCut(app, limit);
  return rows.slice(0, limit);
}

/** How many rows to ask for, so that `cut` can tell whether there are more. */
export const oneMore = (limit: number) => limit && limit + 1;

export async function printList<Row>(app: App, rows: Row[], view: ListView<Row>): Promise<void> {
  if (app.isJson) return app.printJson(rows);
  if (rows.length === 0) return app.note(view.whenEmpty);
  if (!app.isTerminal) return app.print(rows.map((row) => view.plain(row).map(plainCell).join("\t")));
  const { renderTable } = await import("./table.ts");
  app.print(renderTable(rows, view.columns, app.colors));
}
