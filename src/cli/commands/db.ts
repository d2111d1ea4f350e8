import { existsSync } from "node:fs";
import type { Archive } from "../../db/connection.ts";
import { sizeOf } from "../../db/files.ts";
import { backUp, sizeOnDisk, vacuum } from "../../db/maintenance.ts";
import { migrateNow, previewMigrations } from "../../db/open.ts";
import { DecantError, invalid } from "../../errors.ts";
import { formatBytes, plural, withCommas } from "../../format.ts";
import { absolutePath } from "../../paths.ts";
import { readInfo } from "../../query/info.ts";
import { inertLine } from "../../text.ts";
import type { App } from "../app.ts";
import { type Command, Exit } from "../command.ts";
import { DRY_RUN_OPTION } from "../confirm.ts";

/** As upstream prints it, for its scripts. */
const plainLine = (name: string, value: unknown) => `${`${name}:`.padEnd(11)} ${inertLine(String(value))}`;

/** A new, empty archive would pass for a sound one, or for a good backup. */
function openExisting(app: App): Promise<Archive> {
  if (!existsSync(app.archivePath))
    throw new DecantError("not_found", `there is no archive at ${app.archivePath}`);
  return app.open();
}

export const dbInfo: Command = {
  summary: "Show where the archive is and what it holds",
  options: [["--full", "Also count blocks, index rows and text bytes; reads every message"]],
  examples: ["decant db info --json"],

  async run(app) {
    const archive = await app.open();
    const info = await readInfo(archive);
    if (app.has("full"))
      Object.assign(info, await archive.read((await import("../../query/text-counts.ts")).countText));
    if (app.isJson) return app.printJson(info);
    const lines = Object.entries(info).map(([name, value]) => {
      if (!app.isTerminal)
        return name === "schema_version" ? plainLine("schema", `v${value}`) : plainLine(name, value);
      const shown =
        typeof value === "string"
          ? inertLine(value)
          : name.endsWith("_bytes")
            ? formatBytes(value)
            : withCommas(value);
      return app.colors.dim(name.replace("_bytes", "").replace("_", " ").padEnd(16)) + shown;
    });
    app.print(lines);
  },
};

export const dbCheck: Command = {
  summary: "Verify the database, the stored blocks, the search index and the tombstones",
  examples: ["decant db check"],

  async run(app) {
    const { checkArchive } = await import("../../query/check.ts");
    const result = await checkArchive(await openExisting(app));
    if (app.isJson) app.printJson(result);
    else app.print(result.ok ? "ok" : result.problems.map(inertLine));
    if (result.ok) return Exit.done;
    app.warn(
      "error: the archive is damaged. Restore a backup, or save the sound sessions with `decant export ID… --as jsonl --out DIR`",
    );
    return Exit.failed;
  },
};

export const dbMigrate: Command = {
  summary: "Upgrade the archive now, rather than when it is next opened",
  options: [DRY_RUN_OPTION],
  examples: ["decant db migrate --dry-run"],

  async run(app) {
    const isDryRun = app.has("dry-run");
    const migrations = await (isDryRun ? previewMigrations : migrateNow)(app.archivePath);
    if (app.isJson) app.printJson({ dry_run: isDryRun, migrations });
    const done = `${isDryRun ? "Would apply" : "Applied"} ${plural(migrations.length, "migration")}: ${migrations.join(", ")}`;
    app.note(migrations.length > 0 ? done : "The archive is up to date.");
  },
};

export const dbVacuum: Command = {
  summary: "Give the archive's free space back to the disk",
  examples: ["decant db vacuum"],

  async run(app) {
    const archive = await app.open();
    const result = await vacuum(archive);
    if (sizeOnDisk(archive) > sizeOf(archive.path))
      app.afterwards(
        "Another process is using the archive; the rest of the space comes back at a later sync or vacuum.",
      );
    if (app.isJson) app.printJson(result);
    app.note(
      `Freed ${formatBytes(result.freed_bytes)}; the archive takes ${formatBytes(result.size_bytes)}.`,
    );
  },
};

export const dbBackup: Command = {
  arguments: "<file>",
  summary: "Copy the archive to a new file, safely while it is in use",
  examples: ["decant db backup ~/backups/decant.db"],

  async run(app) {
    const [typed = ""] = app.words;
    if (typed.trim() === "") throw invalid("the file's name is empty");
    const result = await backUp(await openExisting(app), absolutePath(typed));
    if (app.isJson) app.printJson(result);
    app.note(`Wrote ${result.path} (${formatBytes(result.size_bytes)}). Later deletions do not reach it.`);
  },
};
