// SQLite's own `localtime` is slow, and can take another zone from the environment than JavaScript does.
import { type SQL, sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";

const DAY_MS = 86_400_000;

const offsetAt = (time: number) => -new Date(time).getTimezoneOffset();

/** The local day on which a session started. */
export async function localStartDay(db: Db): Promise<SQL<string | null>> {
  const { startedAt } = session;
  const days = await selectValues(db, sql<string>`distinct substr(${startedAt}, 1, 10)`, sql`${session}`);
  const starts = days
    .map(Date.parse)
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  // Only where the offset changes, latest first.
  const changes: [from: number, minutes: number][] = [];
  for (const start of starts) {
    const last = start + DAY_MS - 1;
    if (offsetAt(start) !== changes[0]?.[1]) changes.unshift([start, offsetAt(start)]);
    if (offsetAt(last) !== offsetAt(start)) changes.unshift([changeBetween(start, last), offsetAt(last)]);
  }
  if (changes.length === 0) return sql`null`;
  const cases = changes.map(
    ([from, minutes]) =>
      sql`when ${startedAt} >= ${new Date(from).toISOString()} then ${`${minutes} minutes`}`,
  );
  return sql`date(${startedAt}, case ${sql.join(cases, sql` `)} end)`;
}

/** The first moment with the later offset. */
function changeBetween(before: number, after: number): number {
  if (after - before === 1) return after;
  const middle = Math.floor((before + after) / 2);
  return offsetAt(middle) === offsetAt(before) ? changeBetween(middle, after) : changeBetween(before, middle);
}
