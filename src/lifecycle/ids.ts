import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { DecantError, invalid } from "../errors.ts";

const MIN_PREFIX_LENGTH = 8;
const NAMED_IN_ERROR = 5;

export const listSome = (values: (string | number)[]) =>
  values.slice(0, NAMED_IN_ERROR).join(", ") +
  (values.length > NAMED_IN_ERROR ? ` and ${values.length - NAMED_IN_ERROR} more` : "");

export interface Candidate {
  /** The position of the typed value that names it. */
  at: number;
  id: number;
  sourceSessionId: string;
}

/** The rows of `table` whose source id is one of `typed`, or starts with one that is long enough. */
export function findBySourceId(
  db: Db,
  table: "session" | "tombstone",
  typed: string[],
): Promise<Candidate[]> {
  const last = sql`iif(length(value) >= ${MIN_PREFIX_LENGTH}, value || char(0x10ffff), value)`;
  return selectRows(
    db,
    { at: sql<number>`key`, id: sql<number>`named.id`, sourceSessionId: sql<string>`source_session_id` },
    sql`json_each(${JSON.stringify(typed)}) cross join ${sql.raw(table)} named on source_session_id between value and ${last}`,
  );
}

/** A whole source id is not taken as the prefix of a longer one. */
export function narrow(value: string, candidates: Candidate[] = []): Candidate[] {
  const exact = candidates.filter(({ sourceSessionId }) => sourceSessionId === value);
  return exact.length > 0 ? exact : candidates;
}

export function checkIds(given: (string | number)[]): string[] {
  const typed = [...new Set(given.map((value) => String(value).trim()))];
  if (typed.includes("")) throw invalid("an id is empty");
  return typed;
}

/** Local ids, source ids and prefixes of source ids, as local ids. */
export async function resolveIds(
  db: Db,
  given: (string | number)[],
  ignoreMissing = false,
): Promise<number[]> {
  const { ids, unknown } = await lookUpIds(db, given);
  if (unknown.length > 0 && !ignoreMissing)
    throw new DecantError("session_not_found", `unknown session id: ${listSome(unknown)}`);
  return ids;
}

export async function lookUpIds(
  db: Db,
  given: (string | number)[],
): Promise<{ ids: number[]; unknown: string[] }> {
  const typed = checkIds(given);
  const localOnly = new Set(given.filter((value) => typeof value === "number").map(String));
  const sourced = (await findBySourceId(db, "session", typed)).filter(
    ({ at }) => !localOnly.has(typed[at] ?? ""),
  );
  const bySource = Map.groupBy(sourced, ({ at }) => at);
  const numbers = typed.map((value) => (/^[1-9]\d{0,14}$/.test(value) ? Number(value) : null));
  const local = await selectRows(
    db,
    { at: sql<number>`key`, id: session.id },
    sql`json_each(${JSON.stringify(numbers)}) cross join ${session} on ${session.id} = value`,
  );
  const byNumber = new Map(local.map(({ at, id }) => [at, id]));

  const deleted = await deletedNamesakes(db, typed, bySource);

  const unknown: string[] = [];
  const ids = typed.flatMap((value, at) => {
    const matches = narrow(value, [...(bySource.get(at) ?? []), ...(deleted.get(value) ?? [])]);
    const stored = matches.filter((one) => !deleted.get(value)?.includes(one));
    if (stored.length === 1 && matches.length > 1)
      throw invalid(
        `"${value}" could name session ${stored[0]?.id} or a deleted one; give a longer or a local id`,
      );
    const named = new Set([...stored.map(({ id }) => id), byNumber.get(at) ?? []].flat());
    if (named.size > 1)
      throw invalid(`"${value}" could name sessions ${listSome([...named])}; give a longer or a local id`);
    if (named.size === 0) unknown.push(value);
    return [...named];
  });
  return { ids: [...new Set(ids)], unknown };
}

/** By typed value. A prefix that named a deleted session must not name another when a command is run again. */
async function deletedNamesakes(db: Db, typed: string[], stored: Map<number, Candidate[]>) {
  const names = new Set([...stored.values()].flat().map(({ sourceSessionId }) => sourceSessionId));
  const prefixes = typed.filter((value, at) => stored.has(at) && !names.has(value));
  const found = prefixes.length > 0 ? await findBySourceId(db, "tombstone", prefixes) : [];
  return Map.groupBy(
    found.filter(({ sourceSessionId }) => !names.has(sourceSessionId)),
    ({ at }) => prefixes[at],
  );
}

export async function resolveId(db: Db, typed: string): Promise<number> {
  const [id] = await resolveIds(db, [typed]);
  return id as number;
}
