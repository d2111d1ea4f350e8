import { folderName, formatCost, formatTime } from "../../format.ts";
import { listSessionIds, listSessions } from "../../query/sessions.ts";
import type { Summary } from "../../shapes.ts";
import type { Command } from "../command.ts";
import { cut, type ListView, limitOption, oneMore, printList } from "../list.ts";
import { SCOPE_OPTIONS, scopeOf } from "../selection.ts";

const DEFAULT_LIMIT = 50;

const tagsOf = (row: Summary) =>
  `${row.is_subagent ? "↳ " : ""}${row.is_user_archived ? "[archived] " : ""}${row.is_partial ? "[partial] " : ""}`;

const VIEW: ListView<Summary> = {
  plain: (row) => [row.id, row.tool, row.title],
  columns: [
    { title: "ID", cell: (row) => row.id, isNumeric: true, color: "yellow" },
    { title: "STARTED", cell: (row) => formatTime(row.started_at), color: "dim" },
    {
      title: "PROJECT",
      cell: (row) => folderName(row.project_path),
      shrinks: { end: "end", to: 12 },
      isOptional: true,
      color: "cyan",
    },
    { title: "TOOL", cell: (row) => row.tool, isOptional: true },
    { title: "COST", cell: (row) => formatCost(row.estimated_cost_usd), isNumeric: true, isOptional: true },
    { title: "MODEL", cell: (row) => row.model, isOptional: true, color: "dim" },
    { title: "MSGS", cell: (row) => row.message_count, isNumeric: true, isOptional: true },
    {
      title: "TITLE",
      cell: (row) => tagsOf(row) + (row.title ?? "(untitled)"),
      shrinks: { end: "end", to: 34 },
    },
  ],
  whenEmpty: "No sessions match.",
};

export const ls: Command = {
  summary: "List sessions, newest first",
  options: [...SCOPE_OPTIONS, ["--include-subagents", "List subagents too"], limitOption(DEFAULT_LIMIT)],
  examples: ["decant ls --project . --from 2026-01-01", "decant ls -q --older-than 1y --limit 0"],

  async run(app) {
    const limit = app.integer("limit", DEFAULT_LIMIT);
    const options = {
      ...scopeOf(app),
      include_subagents: app.has("include-subagents"),
      limit: oneMore(limit),
    };
    const archive = await app.open("reading");
    if (app.has("quiet") && !app.isJson) {
      return app.print(cut(app, await archive.read((db) => listSessionIds(db, options)), limit).map(String));
    }
    await printList(app, cut(app, await archive.read((db) => listSessions(db, options)), limit), VIEW);
  },
};
