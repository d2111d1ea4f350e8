// Once the rules have found nothing to do, only a write to the archive or the passing of time gives them more.
import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { readMeta, writeMeta } from "../db/meta.ts";
import { anyOf } from "./filters.ts";
import { ageCutoffs, type Terms } from "./rule-matching.ts";

// A new time zone moves the days of `--from` and `--to`.
const LONGEST_REST_MS = 3_600_000;

type Rest = [from: number, until: number];

/** From now until a session next reaches some rule's age. Ask before judging, so that no session reaches it in between. */
export async function restAhead(db: Db, rules: Terms[]): Promise<Rest> {
  const now = Date.now();
  const cutoffs = ageCutoffs(rules);
  const { endedAt } = session;
  const dueSoon = cutoffs.map((cutoff) => {
    const horizon = new Date(Date.parse(cutoff) + LONGEST_REST_MS).toISOString();
    return sql`${endedAt} between ${cutoff} and ${horizon}`;
  });
  const ends = await selectValues(db, sql<string>`${endedAt}`, sql`${session} where ${anyOf(dueSoon)}`);
  const waits = ends.flatMap((end) => cutoffs.map((cutoff) => Date.parse(end) - Date.parse(cutoff)));
  return [
    now,
    now + waits.reduce((least, wait) => (wait >= 0 && wait < least ? wait : least), LONGEST_REST_MS),
  ];
}

/** The next write to the archive, whoever makes it, ends the rest. */
export const startRest = (db: Db, rest: Rest) => writeMeta(db, "rules_rest", JSON.stringify(rest));

export async function rulesAreResting(db: Db): Promise<boolean> {
  const [from, until]: Rest = JSON.parse((await readMeta(db, "rules_rest")) ?? "[0,0]");
  return from <= Date.now() && Date.now() < until;
}
