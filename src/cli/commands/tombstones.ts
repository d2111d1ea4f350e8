import { existsSync } from "node:fs";
import { formatTime, plural } from "../../format.ts";
import { liftTombstones, planLift } from "../../lifecycle/lift.ts";
import { listTombstones } from "../../lifecycle/tombstones.ts";
import { inertLine } from "../../text.ts";
import type { Command } from "../command.ts";
import { DRY_RUN_OPTION } from "../confirm.ts";
import { cut, limitOption, printList } from "../list.ts";
import { listed } from "../plan-text.ts";
import { idsOf } from "../selection.ts";

export const tombstonesLs: Command = {
  summary: "List deleted sessions, by identity alone",
  options: [limitOption(0)],
  examples: ["decant tombstones ls", "decant tombstones ls --json"],

  async run(app) {
    const limit = app.integer("limit", 0);
    const rows = cut(app, await (await app.open()).read(listTombstones), limit);
    if (app.has("quiet") && !app.isJson)
      return app.print(rows.map((row) => inertLine(row.source_session_id)));
    await printList(app, rows, {
      plain: (row) => [row.source_session_id, row.tool, row.deleted_at, row.source_path],
      columns: [
        {
          title: "SOURCE ID",
          cell: (row) => row.source_session_id,
          shrinks: { end: "end", to: 36 },
          color: "yellow",
        },
        { title: "DELETED", cell: (row) => formatTime(row.deleted_at), color: "dim" },
        { title: "TOOL", cell: (row) => row.tool, isOptional: true },
        {
          title: "SOURCE",
          cell: (row) => row.source_path,
          shrinks: { end: "start", to: 24 },
          isOptional: true,
        },
      ],
      whenEmpty: "Nothing has been deleted.",
    });
  },
};

export const tombstonesLift: Command = {
  arguments: "<...source-ids>",
  summary: "Let the next sync read deleted sessions again",
  options: [DRY_RUN_OPTION],
  examples: ["decant tombstones lift 7acd37a8", "decant tombstones ls -q | decant tombstones lift -"],

  async run(app) {
    const [typed, isDryRun] = [(await idsOf(app)) ?? [], app.has("dry-run")];
    const lifted = await (await app.open()).write(async (db) => {
      const rows = await planLift(db, typed);
      if (!isDryRun) await liftTombstones(db, rows);
      return rows;
    });
    const sessions = lifted.map(({ tool, sourceSessionId }) => ({
      tool,
      source_session_id: sourceSessionId,
    }));
    if (app.isJson) app.printJson({ action: "lift", dry_run: isDryRun, sessions });
    app.note(
      `${isDryRun ? "Would lift" : "Lifted"} ${plural(lifted.length, "tombstone")}. The next sync reads the sources again.`,
    );
    const lost = lifted.flatMap(({ sourcePath }) =>
      sourcePath && !existsSync(sourcePath) ? sourcePath : [],
    );
    if (lost.length > 0) app.note(["These sources are no longer where they were:", ...listed(lost)]);
  },
};
