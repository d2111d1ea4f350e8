import { plural } from "../../format.ts";
import { namedRoots } from "../../sync/roots.ts";
import { type Command, Exit } from "../command.ts";
import { FOLDER_OPTIONS, noteNoTranscripts, reportEvents, rootsOf, syncWithProgress } from "../syncing.ts";

export const syncCommand: Command = {
  summary: "Bring the archive up to date, and apply the rules",
  options: [
    ...FOLDER_OPTIONS,
    ["--path <path>", "Read this file or folder instead of the agents' own; may be repeated"],
  ],
  examples: ["decant sync", "decant sync --path ~/old-laptop/.claude/projects"],

  async run(app) {
    const paths = app.values("path");
    const roots = paths ? namedRoots(paths) : rootsOf(app);
    const report = await syncWithProgress(app, await app.open(), { roots });
    const { scanned, ingested, skipped, issues, failed } = report;
    reportEvents(app, report);
    if (scanned === 0) {
      noteNoTranscripts(app, roots);
      if (!paths) app.note("Name other folders with --claude-dir, --codex-dir or --path.");
    } else if (!app.isJson) {
      const trouble = issues + failed > 0 ? `, ${failed} failed, ${plural(issues, "unreadable line")}` : "";
      app.note(
        `Scanned ${plural(scanned, "transcript")}: ${ingested} stored or updated, ${skipped} skipped${trouble}.`,
      );
    }
    const hint =
      issues > 0 ? { issues_hint: "`problems` names each file and line; their bytes are stored" } : {};
    if (app.isJson) app.printJson({ ...report, ...hint });
    if (!report.erased) return Exit.notErased;
    return issues + failed > 0 ? Exit.unreadable : Exit.done;
  },
};
