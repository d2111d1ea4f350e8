import { folderName } from "../../format.ts";
import { FILE_OPERATIONS, readFileUsage } from "../../query/files.ts";
import type { FileUsage } from "../../shapes.ts";
import type { Command } from "../command.ts";
import { cut, limitOption, oneMore, printList } from "../list.ts";
import { SCOPE_OPTIONS, scopeOf } from "../selection.ts";
import type { Column } from "../table.ts";

const DEFAULT_LIMIT = 25;
const COUNTS = ["reads", "edits", "writes", "deletes", "sessions"] as const;
const PROJECT: Column<FileUsage> = {
  title: "PROJECT",
  cell: (row) => folderName(row.project),
  shrinks: { end: "end", to: 12 },
  color: "cyan",
};

export const files: Command = {
  summary: "Show the files that agents read and changed most",
  options: [
    ["--group <by>", "path or ext"],
    ["--op <operation>", FILE_OPERATIONS.join(", ")],
    limitOption(DEFAULT_LIMIT),
    ...SCOPE_OPTIONS,
  ],
  examples: ["decant files --project .", "decant files --group ext --op edit"],

  async run(app) {
    const limit = app.integer("limit", DEFAULT_LIMIT);
    const group = app.choice("group", ["path", "ext"]);
    const options = { ...scopeOf(app), group, op: app.choice("op", FILE_OPERATIONS), limit: oneMore(limit) };
    const archive = await app.open("reading");
    await printList(app, cut(app, await archive.read((db) => readFileUsage(db, options)), limit), {
      plain: (row) => [row.key, row.sessions],
      columns: [
        {
          title: group === "ext" ? "EXTENSION" : "FILE",
          cell: (row) => row.key,
          shrinks: { end: "start", to: 34 },
        },
        ...(group === "ext" ? [] : [PROJECT]),
        ...COUNTS.map((name) => ({
          title: name.toUpperCase(),
          cell: (row: FileUsage) => row[name],
          isNumeric: true,
          isOptional: name === "sessions",
        })),
      ],
      whenEmpty: "No file operations match.",
    });
  },
};
