import { formatCost, plural, withCommas } from "../../format.ts";
import { DIMENSIONS, readByDimension, readTotals } from "../../query/stats.ts";
import type { Dimension, DimRow, Totals } from "../../shapes.ts";
import type { App } from "../app.ts";
import type { Command } from "../command.ts";
import { printList } from "../list.ts";
import { stdout } from "../output.ts";
import { SCOPE_OPTIONS, scopeOf } from "../selection.ts";

const BAR_SHARE = 1 / 6;

export const stats: Command = {
  summary: "Show tokens and cost",
  options: [["--by <dimension>", DIMENSIONS.join(", ")], ...SCOPE_OPTIONS],
  examples: ["decant stats", "decant stats --by day --from 2026-12-01", "decant stats --by model --json"],

  async run(app) {
    const [dimension, scope] = [app.choice("by", DIMENSIONS), scopeOf(app)];
    const archive = await app.open("reading");
    if (dimension)
      return printRows(app, dimension, await archive.read((db) => readByDimension(db, dimension, scope)));
    const totals = await archive.read((db) => readTotals(db, scope));
    if (app.isJson) app.printJson(totals);
    else printTotals(app, totals);
  },
};

function printTotals(app: App, totals: Totals): void {
  const counts = {
    sessions: totals.sessions,
    messages: totals.messages,
    "tool calls": totals.tool_calls,
    "input tokens": totals.input_tokens,
    "output tokens": totals.output_tokens,
    "cache read tokens": totals.cache_read_tokens,
    "cache write tokens": totals.cache_creation_tokens,
  };
  const rows = Object.entries(counts).map(([name, count]) => [
    name,
    app.isTerminal ? withCommas(count) : String(count),
  ]);
  rows.push(["cost at list prices", formatCost(totals.estimated_cost_usd)]);
  app.print(
    rows.map(([name = "", value = ""]) =>
      app.isTerminal
        ? app.colors.dim(name.padEnd(20)) + value.padStart(15)
        : `${`${name.replaceAll(" ", "_")}:`.padEnd(11)} ${value}`,
    ),
  );
  noteUnpriced(app, totals.unpriced_requests);
}

async function printRows(app: App, dimension: Dimension, rows: DimRow[]): Promise<void> {
  const highest = rows.reduce((most, row) => Math.max(most, row.estimated_cost_usd ?? 0), 0);
  const bar = (row: DimRow) =>
    barOf((Math.floor(stdout.width * BAR_SHARE) * (row.estimated_cost_usd ?? 0)) / highest || 0);
  const isCalendar = dimension === "day" && app.isTerminal && !app.isJson;
  await printList(app, isCalendar ? rows.toSorted((a, b) => (a.key < b.key ? -1 : 1)) : rows, {
    plain: (row) => [row.key, row.sessions],
    columns: [
      { title: dimension.toUpperCase(), cell: (row) => row.key, shrinks: { end: "start", to: 24 } },
      { title: "SESSIONS", cell: (row) => withCommas(row.sessions), isNumeric: true },
      { title: "INPUT", cell: (row) => withCommas(row.input_tokens), isNumeric: true, isOptional: true },
      { title: "OUTPUT", cell: (row) => withCommas(row.output_tokens), isNumeric: true, isOptional: true },
      {
        title: "CACHED",
        cell: (row) => withCommas(row.cache_read_tokens + row.cache_creation_tokens),
        isNumeric: true,
        isOptional: true,
      },
      { title: "COST", cell: (row) => formatCost(row.estimated_cost_usd), isNumeric: true },
      { title: "", cell: bar, color: "green" },
    ],
    whenEmpty: "No sessions match.",
  });
  if (!app.isJson)
    noteUnpriced(
      app,
      rows.reduce((sum, row) => sum + row.unpriced_requests, 0),
    );
}

function barOf(cells: number): string {
  const eighths = Math.ceil(cells * 8);
  return "█".repeat(eighths >> 3) + " ▏▎▍▌▋▊▉".charAt(eighths % 8).trim();
}

function noteUnpriced(app: App, count: number): void {
  if (count > 0)
    app.note(`The cost leaves out ${plural(count, "request")} to models whose price is unknown.`);
}
