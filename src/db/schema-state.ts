import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DecantError } from "../errors.ts";
import { type Db, pragma } from "./connection.ts";
import { damaged } from "./failures.ts";
import { APPLICATION_ID, notOurs } from "./files.ts";

export interface JournalEntry {
  tag: string;
  when: number;
}

/**
 * The schema and the list of applied migrations as one text. It is saved after each upgrade, so a
 * change by anything else shows as a difference, without hashing anything at start-up.
 */
export const SEAL = `
  (select group_concat(sql, ';') from (select sql from sqlite_schema where name not glob 'sqlite_*' order by name))
  || (select group_concat(hash || created_at) from (select * from __drizzle_migrations order by created_at))`;

export function readJournal(folder: string): JournalEntry[] {
  return JSON.parse(readFileSync(join(folder, "meta", "_journal.json"), "utf8")).entries;
}

export const tooNew = (path: string) =>
  new DecantError(
    "schema_too_new",
    `${path} has been upgraded by a newer Decant and was left untouched. Install the newer release, and restart any running command`,
  );

const altered = (path: string) =>
  new DecantError(
    "schema_drift",
    `the tables of ${path} are damaged, or were changed by something other than Decant, so it was left untouched. Undo that change or restore a backup`,
  );

/** The migrations that the archive lacks. Throws if it is not ours, newer or altered. */
export async function pendingMigrations(
  db: Db,
  path: string,
  journal: JournalEntry[],
): Promise<JournalEntry[]> {
  const { rows } = await db.$client.execute(
    "select count(*), sum(name in ('meta', '__drizzle_migrations')) from sqlite_schema",
  );
  if (rows[0]?.[0] === 0) {
    if (Number(await pragma(db, "page_count")) > 1) throw damaged(path, "it has pages but no tables");
    return journal;
  }
  if ((await pragma(db, "application_id")) !== APPLICATION_ID) throw notOurs(path);
  if (rows[0]?.[1] !== 2) throw altered(path);

  const {
    rows: [state],
  } = await db.$client.execute(`select
    (select json_group_array(cast(created_at as integer)) from (select created_at from __drizzle_migrations order by created_at)),
    (select value from meta where name = 'schema_seal') = ${SEAL}`);
  const applied: number[] = JSON.parse(String(state?.[0]));
  if (applied.length > journal.length) throw tooNew(path);
  if (state?.[1] !== 1 || applied.some((when, at) => when !== journal[at]?.when)) throw altered(path);
  return journal.slice(applied.length);
}
