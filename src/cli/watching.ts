// What `watch` and `serve` share: their flags, what they print, and how they end.
import { invalid } from "../errors.ts";
import { plural } from "../format.ts";
import type { Service } from "../server/service.ts";
import { inertJson } from "../text.ts";
import type { Report, WatchEvent } from "../watch/events.ts";
import type { WatchOptions } from "../watch/watcher.ts";
import type { App } from "./app.ts";
import { Exit, type Option } from "./command.ts";
import { progressBar } from "./progress.ts";
import { FOLDER_OPTIONS, reportEvents } from "./syncing.ts";

const DEFAULT_INTERVAL_MS = 45_000;
const DEFAULT_DEBOUNCE_MS = 300;
// A longer timer would fire at once.
const MAX_TIMER_MS = 2 ** 31 - 1;

export const WATCH_OPTIONS: Option[] = [
  ...FOLDER_OPTIONS,
  [
    "--interval-ms <ms>",
    `Time between sweeps, which also apply age rules; 0 for none (default ${DEFAULT_INTERVAL_MS})`,
  ],
  ["--debounce-ms <ms>", `Time from a change to its sync (default ${DEFAULT_DEBOUNCE_MS})`],
  ["--no-fs-watch", "Find changes by sweeps alone"],
];

export function watchOptionsOf(app: App): WatchOptions {
  function milliseconds(flag: string, fallback: number): number {
    const value = app.integer(flag, fallback);
    if (value > MAX_TIMER_MS) throw invalid(`--${flag} must be at most ${MAX_TIMER_MS}`);
    return value;
  }
  return {
    intervalMs: milliseconds("interval-ms", DEFAULT_INTERVAL_MS),
    debounceMs: milliseconds("debounce-ms", DEFAULT_DEBOUNCE_MS),
    watchesFiles: !app.has("no-fs-watch"),
  };
}

interface Running {
  watching: WatchOptions | undefined;
  print(event: WatchEvent): void;
  /** Whether an error with this code ends the command. */
  endsOn(code: string): boolean;
}

/** Runs the service until a signal comes, and returns the exit code. A second signal ends the process at once. */
export async function runUntilStopped(
  service: Service,
  { watching, print, endsOn }: Running,
): Promise<number> {
  const end = Promise.withResolvers<number>();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => end.resolve(Exit.done));
  service.subscribe((event) => {
    try {
      print(event);
    } catch (error) {
      // As when the reader of a pipe has left.
      end.reject(error);
    }
    if (event.type === "error" && endsOn(event.code)) end.resolve(Exit.failed);
  });
  try {
    return (await Promise.all([end.promise, service.start(watching)]))[0];
  } finally {
    await service.stop();
  }
}

/** With --json, a line for each event. Otherwise only what changed, and a lasting problem only once. */
export function eventPrinter(app: App): (event: WatchEvent & { url?: string }) => void {
  const bar = progressBar(app, "Syncing");
  let lastError: string | undefined;
  let unreadable = new Set<string>();

  function describe({ problems, ...report }: Report): void {
    const fresh = problems.filter(({ code, path }) => code !== "unreadable_file" || !unreadable.has(path));
    unreadable = new Set(problems.flatMap(({ code, path }) => (code === "unreadable_file" ? path : [])));
    if (report.ingested > 0) app.note(`Stored or updated ${plural(report.ingested, "transcript")}.`);
    // The count of problems beyond those listed is worked out from these two.
    const counts = {
      issues: fresh.length && report.issues,
      failed: fresh.length && report.failed - (problems.length - fresh.length),
    };
    reportEvents(app, { ...report, ...counts, problems: fresh });
  }

  return (event) => {
    if (event.type === "archive_updated") return;
    if (event.type === "error" && event.error !== lastError) {
      bar.clear();
      app.warn(`error: ${event.error}`);
    }
    if (event.type !== "sync_progress") lastError = event.type === "error" ? event.error : undefined;
    if (app.isJson) return app.print(inertJson(JSON.stringify(event)));
    if (event.type === "sync_progress")
      return bar.update(event.progress.bytes_done, event.progress.bytes_total);
    bar.clear();
    if (event.type === "ready" && event.dirs.length > 0)
      app.note(["Watching:", ...event.dirs.map((dir) => `  ${dir}`)]);
    if (event.type === "sync") describe(event.report);
  };
}
