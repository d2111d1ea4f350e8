import { session } from "../../drizzle/schema.ts";
import type { Archive } from "../db/connection.ts";
import { plural } from "../format.ts";
import type { SyncReport } from "../shapes.ts";
import { layouts } from "../sources/layouts.ts";
import { agentRoots, type Root } from "../sync/roots.ts";
import type { Provisional } from "../sync/screening.ts";
import { type SyncOptions, sync } from "../sync/sync.ts";
import { inertLine } from "../text.ts";
import type { App, Purpose } from "./app.ts";
import type { Option } from "./command.ts";
import { progressBar } from "./progress.ts";

export const FOLDER_OPTIONS: Option[] = layouts.map(({ flag, variable, tool }) => [
  `--${flag} <dir>`,
  `Where ${tool} keeps its transcripts (${variable})`,
]);

export const NOT_ERASED =
  "Deleted, but not yet erased: another process is reading the archive, or the disk is full, " +
  "so its write-ahead log still holds the text. The next decant command finishes the job.";

export const rootsOf = (app: App): Root[] =>
  agentRoots(app.env, Object.fromEntries(layouts.map(({ flag }) => [flag, app.value(flag)])));

export async function syncWithProgress(
  app: App,
  archive: Archive,
  options: SyncOptions,
): Promise<SyncReport> {
  const bar = progressBar(app, "Syncing");
  const busy =
    options.before === "reading"
      ? "Another sync is running; this is what is stored so far."
      : "Waiting for another sync…";
  try {
    return await sync(archive, {
      ...options,
      onBusy: () => app.note(busy),
      onProgress: ({ bytes_done, bytes_total }) => bar.update(bytes_done, bytes_total),
    });
  } finally {
    bar.clear();
  }
}

/** The sync before another command, which speaks only of what the user has to know. */
export async function syncFirst(
  app: App,
  archive: Archive,
  before: Purpose,
  provisional: Provisional | undefined = app.has("dry-run") ? { isDryRun: true } : undefined,
): Promise<void> {
  const roots = rootsOf(app);
  const report = await syncWithProgress(app, archive, { roots, before, provisional });
  reportEvents(app, report);
  // Once the archive holds sessions, it is no surprise that the agents have removed theirs.
  if (report.scanned > 0 || (await archive.read((db) => db.$count(session))) > 0) return;
  noteNoTranscripts(app, roots);
}

export const noteNoTranscripts = (app: App, roots: Root[]) =>
  app.note(["Found no transcripts. Looked in:", ...roots.map(({ path }) => `  ${path}`)]);

export function reportEvents(app: App, report: SyncReport): void {
  const { problems, issues, failed, inherited, excluded, archived_by_rule, deleted_by_rule } = report;
  app.warn(
    problems.map(({ path, line, detail }) =>
      inertLine(`warning: ${path}${line ? `:${line}` : ""}: ${detail}`),
    ),
  );
  if (issues + failed > problems.length)
    app.warn(`warning: and ${plural(issues + failed - problems.length, "more problem")}`);
  if (inherited.length > 0) {
    app.warn(
      `Erased ${plural(inherited.length, "session")} found to descend from a deleted one (ids ${inherited.join(", ")}).`,
    );
  }
  if (excluded > 0) app.note(`Rules kept ${plural(excluded, "new session")} out of the archive.`);
  if (archived_by_rule.length > 0) app.note(`Rules archived ${plural(archived_by_rule.length, "session")}.`);
  if (deleted_by_rule.length > 0) {
    app.note(
      `Rules deleted ${plural(deleted_by_rule.length, "session")}. Their source files are untouched (\`decant tombstones ls\`), and \`decant db vacuum\` gives the space back.`,
    );
  }
  if (!report.erased) app.warn(NOT_ERASED);
}
