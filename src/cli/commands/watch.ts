import { DecantError } from "../../errors.ts";
import { Service } from "../../server/service.ts";
import type { Command } from "../command.ts";
import { rootsOf } from "../syncing.ts";
import { eventPrinter, runUntilStopped, WATCH_OPTIONS, watchOptionsOf } from "../watching.ts";

export const watchCommand: Command = {
  summary: "Keep the archive up to date, and apply the rules, until stopped",
  options: WATCH_OPTIONS,
  examples: ["decant watch", "decant watch --json --no-fs-watch --interval-ms 10000"],

  async run(app) {
    const [watching, roots, print] = [watchOptionsOf(app), rootsOf(app), eventPrinter(app)];
    await runUntilStopped(new Service(await app.open(), roots), {
      watching,
      onEvent(event) {
        const isFinal = event.type === "error" && event.code === "schema_too_new";
        if (!isFinal || app.isJson) print(event);
        if (isFinal) throw new DecantError("schema_too_new", event.error);
      },
    });
  },
};
