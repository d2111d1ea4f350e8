import { invalid } from "../../errors.ts";
import { plural } from "../../format.ts";
import { checkSelection } from "../../lifecycle/selection.ts";
import { absolutePath } from "../../paths.ts";
import { EXPORT_FORMATS, sessionsToExport, writeSession } from "../../query/export.ts";
import { inert } from "../../text.ts";
import { writeInBulk } from "../../write.ts";
import type { Command } from "../command.ts";
import { stdout } from "../output.ts";
import { noteIgnoredIds, SELECTION_OPTIONS, selectionOf } from "../selection.ts";
import { rootsOf } from "../syncing.ts";

export const exportCommand: Command = {
  arguments: "[...ids]",
  summary: "Write sessions as Markdown, JSON or their original bytes",
  options: [
    ["--as <format>", "md, json or jsonl (default md)"],
    ["--out <dir>", "Write files into this folder; needed for more than one session"],
    ["--include-subagents", "Write md or json files for subagents too; jsonl always has them"],
    ...SELECTION_OPTIONS,
  ],
  examples: [
    "decant export 12 > session.md",
    "decant export --project . --as json --out notes",
    "decant export --all --as jsonl --out copy",
  ],

  async run(app) {
    const format = app.choice("as", EXPORT_FORMATS) ?? (app.isJson ? "json" : "md");
    const [selection, out] = [await selectionOf(app), app.value("out")];
    checkSelection(selection);
    if (selection.all && !out) throw invalid("--all needs --out DIR");
    const archive = await app.open("reading");
    await noteIgnoredIds(app, archive, selection);
    const withSubagents = out !== undefined && (format === "jsonl" || app.has("include-subagents"));
    const ids = await archive.read((db) => sessionsToExport(db, selection, withSubagents));

    if (out) {
      const sources = rootsOf(app).map(({ path }) => path);
      const { exportSessions } = await import("../../query/export-folder.ts");
      const paths = await exportSessions(archive, ids, format, { folder: absolutePath(out), sources });
      if (app.isJson) app.printJson({ sessions: ids, files: paths });
      return app.note(
        `Wrote ${plural(paths.length, "file")} for ${plural(ids.length, "session")} into the folder ${out}.`,
      );
    }
    if (ids.length > 1) throw invalid(`${ids.length} sessions match; give --out DIR to write them as files`);
    if (ids[0] === undefined) return app.note("No sessions match.");
    const print = (data: string | Buffer) => stdout.write(stdout.isTerminal ? inert(data.toString()) : data);
    await writeSession(archive, ids[0], format, (content) => writeInBulk(content, print));
  },
};
