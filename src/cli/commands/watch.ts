import { isFinal, Service } from "../../server/service.ts";
import type { Command } from "../command.ts";
import { rootsOf } from "../syncing.ts";
import { eventPrinter, runUntilStopped, WATCH_OPTIONS, watchOptionsOf } from "../watching.ts";

export const watchCommand: Command = {
  summary: "Keep the archive up to date, and apply the rules, until stopped",
  options: WATCH_OPTIONS,
  examples: ["decant watch", "decant watch --json --no-fs-watch --interval-ms 10000"],

  async run(app) {
    const [watching, roots, print] = [watchOptionsOf(app), rootsOf(app), eventPrinter(app)];
    return runUntilStopped(new Service(await app.open(), roots), { watching, print, endsOn: isFinal });
  },
};
