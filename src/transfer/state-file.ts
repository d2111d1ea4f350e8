// The state file's format: identities, times, fingerprints and rules, never transcript text.
import * as z from "zod";
import { DecantError, messageOf } from "../errors.ts";
import { withCommas } from "../format.ts";
import { checkFilters, WINDOWS_PATH } from "../lifecycle/filter-values.ts";
import type { Identity } from "../lifecycle/identity.ts";
import type { Filters } from "../shapes.ts";
import { layouts } from "../sources/layouts.ts";

export const FORMAT = "decant-state";
const VERSION = 1;

export const MAX_STATE_BYTES = 32_000_000;
export const MAX_ENTRIES = 100_000;
// Far more than that many entries need. A file of nothing but brackets would take gigabytes to parse.
const MAX_BRACKETS = 20 * MAX_ENTRIES;
// All rules become one SQL expression, whose depth is limited.
const MAX_RULE_TERMS = 500;
const CLOCK_TOLERANCE_MS = 24 * 3_600_000;

const isName = (value: unknown) =>
  typeof value === "string" && value !== "" && !value.includes("\0") && value.isWellFormed();

const isFolder = (value: unknown) =>
  isName(value) && (String(value).startsWith("/") || WINDOWS_PATH.test(String(value)));

// One complaint for a whole list: a complaint for each of a million items would fill the memory.
const listOf = (test: (item: unknown) => boolean, what: string) =>
  z.custom<string[]>((list) => Array.isArray(list) && list.every(test), `expected a list of ${what}`);

const name = z.custom<string>(isName, "expected text that is not empty");
const names = listOf(isName, "ids");

// A change dated in the future would beat everything that the user does until then.
export const instant = z.iso
  .datetime({ offset: true, error: "expected a time such as 2026-03-10T12:00:00Z" })
  .transform((text) => Date.parse(text))
  .refine((ms) => ms >= 0, "the time is before 1970")
  .refine((ms) => ms < Date.now() + CLOCK_TOLERANCE_MS, "the time is in the future; check both clocks")
  .transform((ms) => new Date(ms).toISOString());

const identity = { tool: z.enum(layouts.map(({ tool }) => tool)), source_session_id: name };

const markEntry = z.strictObject({
  ...identity,
  state: z.enum(["archived", "unarchived", "lifted"]),
  at: instant,
  after_lift: z.boolean().default(false),
});

const tombstoneEntry = z.strictObject({
  ...identity,
  at: instant,
  parent_source_id: name.nullable().default(null),
  with_parent: z.boolean().default(false),
  resumable: z.boolean().default(false),
  resumed: z.boolean().default(false),
  spawn_ids: names.default([]),
  keys: listOf((key) => typeof key === "string" && /^~?[\w-]{12}$/.test(key), "fingerprints").default([]),
});

// Strict, since a rule that lost a filter would take more than was meant.
const filters = z
  .strictObject({
    project: listOf(isFolder, "absolute folders").exactOptional(),
    tool: name.exactOptional(),
    model: name.exactOptional(),
    from: name.exactOptional(),
    to: name.exactOptional(),
    older_than: name.exactOptional(),
    archived: z.literal(true).exactOptional(),
    has_secret: z.literal(true).exactOptional(),
  })
  .transform((given, context): Filters => {
    try {
      return checkFilters(given);
    } catch (error) {
      context.addIssue(messageOf(error));
      return z.NEVER;
    }
  });

const ruleEntry = z.strictObject({
  action: z.enum(["archive", "delete", "keep"]),
  filters,
  state: z.enum(["added", "removed"]),
  at: instant,
});

const entries = z.custom<unknown[]>(Array.isArray, "expected a list").default([]);

const outline = z.strictObject({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  marks: entries,
  tombstones: entries,
  spawn_ids: names.default([]),
  rules: entries,
});

export type MarkEntry = z.infer<typeof markEntry>;
export type TombstoneEntry = z.infer<typeof tombstoneEntry>;
export type RuleEntry = z.infer<typeof ruleEntry>;
export type Entry = Pick<MarkEntry, "tool" | "source_session_id">;

export interface State {
  marks: MarkEntry[];
  tombstones: TombstoneEntry[];
  /** Spawn tombstones that belong to no known session. Only upstream's database brings such. */
  spawn_ids: string[];
  rules: RuleEntry[];
}

export const identityOf = ({ tool, source_session_id }: Entry): Identity => ({
  tool,
  sourceSessionId: source_session_id,
});

export const keyOf = ({ tool, source_session_id }: Entry) => `${tool} ${source_session_id}`;

export const parentKeyOf = ({ tool, parent_source_id }: TombstoneEntry) => `${tool} ${parent_source_id}`;

export const termsOf = (rule: Pick<RuleEntry, "action" | "filters">) =>
  JSON.stringify([rule.action, checkFilters(rule.filters)]);

export const cannotImport = (file: string, reason: string) =>
  new DecantError("not_an_archive", `cannot import ${file}: ${reason}. Nothing was changed`);

/** An entry to a line, so that two files can be compared with diff. */
export function formatState(state: State): string {
  const lists = Object.entries(state).map(([list, items]: [string, unknown[]]) => {
    const lines = items.map((item) => `\n    ${JSON.stringify(item)}`);
    return `  "${list}": [${lines.join(",")}${lines.length > 0 ? "\n  " : ""}]`;
  });
  return `{\n  "format": "${FORMAT}",\n  "version": ${VERSION},\n${lists.join(",\n")}\n}`;
}

export function parseState(bytes: Uint8Array, file: string): State {
  try {
    const lists = check(outline, readJson(bytes), []);
    if (countEntries(lists) > MAX_ENTRIES) throw tooManyEntries();
    const state = {
      marks: lists.marks.map((entry, at) => check(markEntry, entry, ["marks", at])),
      tombstones: lists.tombstones.map((entry, at) => check(tombstoneEntry, entry, ["tombstones", at])),
      spawn_ids: lists.spawn_ids,
      rules: lists.rules.map((entry, at) => check(ruleEntry, entry, ["rules", at])),
    };
    checkWhole(state);
    return state;
  } catch (error) {
    throw cannotImport(file, messageOf(error));
  }
}

export const countEntries = (lists: Record<"marks" | "tombstones" | "rules", unknown[]>) =>
  lists.marks.length + lists.tombstones.length + lists.rules.length;

const tooManyEntries = () => new Error(`it has more than ${withCommas(MAX_ENTRIES)} entries`);

function countBrackets(bytes: Uint8Array): number {
  let count = 0;
  for (const bracket of Buffer.from("[{"))
    for (
      let at = bytes.indexOf(bracket);
      at !== -1 && count <= MAX_BRACKETS;
      at = bytes.indexOf(bracket, at + 1)
    )
      count++;
  return count;
}

function readJson(bytes: Uint8Array): unknown {
  if (countBrackets(bytes) > MAX_BRACKETS) throw tooManyEntries();
  let json: { format?: unknown; version?: unknown } | null;
  try {
    json = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    // The parser's own message quotes the file, which may be a transcript given by mistake.
    throw new Error("it is not whole JSON in UTF-8; write it with `decant state export --out FILE`");
  }
  if (json?.format !== FORMAT) throw new Error("it is not a file that `decant state export` wrote");
  if (typeof json.version === "number" && json.version > VERSION)
    throw new Error(`it has version ${json.version}, from a newer Decant; install the newer release`);
  return json;
}

export function check<T>(schema: z.ZodType<T>, value: unknown, place: PropertyKey[]): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path = [], message = "" } = result.error.issues[0] ?? {};
  throw new Error(`${z.core.toDotPath([...place, ...path]) || "its top level"}: ${message.slice(0, 200)}`);
}

function checkWhole({ marks, tombstones, rules }: State): void {
  refuseRepeats(tombstones.map(keyOf));
  refuseRepeats([...marks, ...tombstones.filter(({ resumed }) => !resumed)].map(keyOf));
  refuseRepeats(rules.map(termsOf));
  const standing = rules.filter(({ state }) => state === "added");
  if (standing.reduce((sum, rule) => sum + (rule.filters.project?.length ?? 1), 0) > MAX_RULE_TERMS)
    throw new Error(`it has more than ${MAX_RULE_TERMS} rules, counting each --project as one`);
}

function refuseRepeats(keys: string[]): void {
  const seen = new Set<string>();
  for (const key of keys) {
    if (seen.has(key)) throw new Error(`${key.slice(0, 200)} is listed twice`);
    seen.add(key);
  }
}
