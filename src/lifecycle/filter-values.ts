// Checks filters as typed, and says what their values mean.
import { invalid } from "../errors.ts";
import { absolutePath, realPathOf } from "../paths.ts";
import type { Filters } from "../shapes.ts";
import { layouts } from "../sources/layouts.ts";

const HOUR_MS = 3_600_000;
const HOURS_IN: Record<string, number> = { h: 1, d: 24, w: 7 * 24, y: 365 * 24 };
const MAX_CONTAINS_LENGTH = 1 << 20;
const MAX_PROJECTS = 1000;
export const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)/i;

export const FILTER_NAMES = [
  ...["project", "tool", "model", "from", "to"],
  ...["older_than", "archived", "contains", "has_secret"],
] as (keyof Filters)[];

/** Only the filters that are set. Refuses any value that could select more than was meant. */
export function checkFilters(given: Filters): Filters {
  const entries = FILTER_NAMES.map((name) => [name, given[name]] as const);
  const set = entries.filter(([, value]) => value !== undefined && value !== false);
  for (const [name, value] of set) {
    const values = [value].flat();
    if (values.length === 0 || values.some((one) => typeof one === "string" && one.trim() === "")) {
      throw invalid(`the ${name.replace("_", "-")} filter is empty`);
    }
  }
  const filters: Filters = Object.fromEntries(set);
  const tools = layouts.map(({ tool }): string => tool).sort();
  if (filters.tool && !tools.includes(filters.tool)) {
    throw invalid(`unknown tool "${filters.tool}"; use ${tools.join(" or ")}`);
  }
  const [from, to] = [filters.from && startOfDay(filters.from), filters.to && startOfDay(filters.to)];
  if (from && to && from > to)
    throw invalid(`the from date ${filters.from} is after the to date ${filters.to}`);
  if (filters.project && filters.project.length > MAX_PROJECTS)
    throw invalid(`more than ${MAX_PROJECTS} project folders are given`);
  if (filters.older_than) cutoffOf(filters.older_than);
  if (filters.contains && filters.contains.length > MAX_CONTAINS_LENGTH) {
    throw invalid("the text to look for is longer than 1 MiB");
  }
  return filters;
}

export const hasFilters = (filters: Filters) => Object.keys(checkFilters(filters)).length > 0;

/** The instant at which a local day starts, as ISO text. */
export function startOfDay(date: string, daysLater = 0): string {
  const [, year = 0, month = 0, day = 0] = (/^(\d{4})-(\d\d)-(\d\d)$/.exec(date) ?? []).map(Number);
  const start = new Date(year, month - 1, day);
  if (start.getFullYear() !== year || start.getMonth() !== month - 1 || start.getDate() !== day) {
    throw invalid(`"${date}" is not a date; use YYYY-MM-DD`);
  }
  const iso = new Date(year, month - 1, day + daysLater).toISOString();
  // The day after 9999-12-31 gets a sign, which would sort first.
  return iso.startsWith("+") ? "A" : iso;
}

export function cutoffOf(age: string): string {
  const [, amount, unit = ""] = /^(\d{1,6})([hdwy])$/.exec(age) ?? [];
  const hours = Number(amount) * (HOURS_IN[unit] ?? Number.NaN);
  if (Number.isNaN(hours))
    throw invalid(`"${age}" is not an age; use a whole number and h, d, w or y, such as 90d`);
  return new Date(Math.max(0, Date.now() - hours * HOUR_MS)).toISOString();
}

/** A folder in full, and where its links lead now. One from a Windows machine's transcripts stays as it is. */
export function foldersNamedBy(typed: string): string[] {
  if (WINDOWS_PATH.test(typed) && process.platform !== "win32") return [typed];
  const folder = absolutePath(typed);
  return [...new Set([folder, realPathOf(folder)])];
}

/** The ways in which a transcript may spell one folder, without a closing separator. */
export function spellingsOf(folder: string): string[] {
  const forms = new Set([folder.normalize("NFC"), folder.normalize("NFD"), folder]);
  return [...forms].map((path) => path.replace(WINDOWS_PATH.test(path) ? /[\\/]+$/ : /\/+$/, ""));
}
