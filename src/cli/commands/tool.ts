import { formatDate, withCommas } from "../../format.ts";
import { readMcpUsage, readToolUsage } from "../../query/tools.ts";
import type { CallUsage } from "../../shapes.ts";
import type { App } from "../app.ts";
import type { Command } from "../command.ts";
import { cut, limitOption, printList } from "../list.ts";
import { SCOPE_OPTIONS, scopeOf } from "../selection.ts";

const DEFAULT_LIMIT = 50;

const milliseconds = (value: number | null) => (value === null ? "" : `${withCommas(value)} ms`);

function printUsage<Row extends CallUsage>(
  app: App,
  rows: Row[],
  title: string,
  nameOf: (row: Row) => string,
): Promise<void> {
  return printList(app, cut(app, rows, app.integer("limit", DEFAULT_LIMIT)), {
    plain: (row) => [nameOf(row), row.calls],
    columns: [
      { title, cell: nameOf, shrinks: { end: "end", to: 20 } },
      { title: "CALLS", cell: (row) => withCommas(row.calls), isNumeric: true },
      { title: "ERRORS", cell: (row) => withCommas(row.errors), isNumeric: true },
      { title: "MEDIAN", cell: (row) => milliseconds(row.p50_ms), isNumeric: true, isOptional: true },
      { title: "95TH", cell: (row) => milliseconds(row.p95_ms), isNumeric: true, isOptional: true },
      { title: "LAST USED", cell: (row) => formatDate(row.last_used_at), isOptional: true, color: "dim" },
    ],
    whenEmpty: "No calls match.",
  });
}

export const toolStats: Command = {
  summary: "Show calls, errors and durations by tool",
  options: [["--errors-only", "Only tools that have failed"], limitOption(DEFAULT_LIMIT), ...SCOPE_OPTIONS],
  examples: ["decant tool stats", "decant tool stats --errors-only --project ."],

  async run(app) {
    const scope = scopeOf(app);
    const rows = await (await app.open("reading")).read((db) => readToolUsage(db, scope));
    await printUsage(
      app,
      app.has("errors-only") ? rows.filter(({ errors }) => errors > 0) : rows,
      "TOOL",
      (row) => row.tool_name,
    );
  },
};

export const mcpStats: Command = {
  summary: "Show calls, errors and durations by MCP server",
  options: [limitOption(DEFAULT_LIMIT), ...SCOPE_OPTIONS],
  examples: ["decant mcp stats --json"],

  async run(app) {
    const scope = scopeOf(app);
    const rows = await (await app.open("reading")).read((db) => readMcpUsage(db, scope));
    await printUsage(app, rows, "SERVER", (row) => row.mcp_server);
  },
};
