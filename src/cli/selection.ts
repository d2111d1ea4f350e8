import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import type { Archive } from "../db/connection.ts";
import { invalid, messageOf } from "../errors.ts";
import { plural } from "../format.ts";
import { checkFilters } from "../lifecycle/filter-values.ts";
import { listSome, lookUpIds } from "../lifecycle/ids.ts";
import { absolutePath } from "../paths.ts";
import type { Filters, Selection } from "../shapes.ts";
import { inertLine } from "../text.ts";
import type { App } from "./app.ts";
import type { Option } from "./command.ts";

const MAX_TEXT_FILE_BYTES = 4 << 20;
const MAX_STDIN_BYTES = 64 << 20;
// As a spreadsheet saves it, or jq without -r prints it.
const QUOTED = /^\s*"(.+)"\s*$/;

export const FILTER_OPTIONS: Option[] = [
  ["--project <path>", "Started in this folder or below it; may be repeated"],
  ["--tool <tool>", "claude_code or codex"],
  ["--model <model>", "The model that served most of its requests"],
  ["--from <date>", "Started on or after this day, YYYY-MM-DD"],
  ["--to <date>", "Started on or before this day"],
  ["--older-than <age>", "Nothing in it or its subagents is newer than 12h, 90d, 8w, 1y"],
  ["--archived", "Archived sessions only"],
  ["--contains <text>", "Holds exactly this text, anywhere"],
  ["--contains-file <file>", "The same, with the text kept out of the shell's history"],
  ["--has-secret", "Holds a credential that `decant secrets` reports"],
];

export const SCOPE_OPTIONS: Option[] = [...FILTER_OPTIONS, ["--include-archived", "Archived sessions too"]];

export const ALL_OPTION: Option = ["--all", "Every session"];

export const SELECTION_OPTIONS: Option[] = [
  ...FILTER_OPTIONS,
  ALL_OPTION,
  ["--ignore-missing", "Pass over unknown ids"],
];

export function filtersOf(app: App): Filters {
  const file = app.value("contains-file");
  if (file && app.has("contains")) throw invalid("give --contains or --contains-file, not both");
  return checkFilters({
    project: app.values("project"),
    tool: app.value("tool"),
    model: app.value("model"),
    from: app.value("from"),
    to: app.value("to"),
    older_than: app.value("older-than"),
    archived: app.has("archived"),
    contains: file ? textOf(app, file) : app.value("contains"),
    has_secret: app.has("has-secret"),
  });
}

export const scopeOf = (app: App) => ({ ...filtersOf(app), include_archived: app.has("include-archived") });

export async function selectionOf(app: App): Promise<Selection> {
  const filters = filtersOf(app);
  return {
    ...filters,
    ids: await idsOf(app),
    all: app.has("all"),
    ignore_missing: app.has("ignore-missing"),
  };
}

/** Otherwise a list in the wrong form would pass for one that was already dealt with. */
export async function noteIgnoredIds(
  app: App,
  archive: Archive,
  { ids, ignore_missing }: Selection,
): Promise<void> {
  if (!ids || !ignore_missing) return;
  const { unknown } = await archive.read((db) => lookUpIds(db, ids));
  if (unknown.length > 0)
    app.note(`Passed over ${plural(unknown.length, "unknown id")}: ${inertLine(listSome(unknown))}`);
}

/** The command's arguments, with `-` standing for the lines of stdin. */
export async function idsOf(app: App): Promise<string[] | undefined> {
  if (!app.words.includes("-")) return app.words.length > 0 ? app.words : undefined;
  const lines = decode(await readStdin())
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== "")
    .map((line) => line.replace(QUOTED, "$1"));
  return app.words.filter((word) => word !== "-").concat(lines);
}

async function readStdin(): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of process.stdin) {
    size += piece.length;
    if (size > MAX_STDIN_BYTES) throw invalid("stdin is larger than 64 MiB");
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

/** Text in another encoding would match nothing, and pass for "not found". */
function decode(bytes: Buffer): string {
  if (!isUtf8(bytes) || bytes.includes(0)) throw invalid("the input is not UTF-8 text; save it as UTF-8");
  return new TextDecoder().decode(bytes);
}

/** Blank lines around the text, such as the newline that ends a file, are not part of it. */
function textOf(app: App, file: string): string {
  const lines = readText(file).split(/(?<=\n|\r(?!\n))/);
  const isWritten = (line: string) => line.trim() !== "";
  const text = lines
    .slice(lines.findIndex(isWritten), lines.findLastIndex(isWritten) + 1)
    .join("")
    .replace(/\r?\n$|\r$/, "");
  if (/^[ \t]/.test(text) || /[ \t]$/m.test(text))
    app.warn(`warning: ${file} has spaces at its start or at the end of a line, and they must match too`);
  return text;
}

function readText(file: string): string {
  try {
    const path = absolutePath(file);
    if (statSync(path).size > MAX_TEXT_FILE_BYTES) throw new Error("it is larger than 4 MiB");
    return decode(readFileSync(path));
  } catch (error) {
    throw invalid(`cannot read --contains-file ${file}: ${messageOf(error)}`);
  }
}
