// The last step of a sync: the rules act on what is stored.
import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { among } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import {
  ageCutoffs,
  isKnownToHoldSecret,
  judge,
  listRules,
  type Terms,
  type Verdicts,
} from "../lifecycle/rule-matching.ts";
import { restAhead, rulesAreResting, startRest } from "../lifecycle/rule-rest.ts";
import type { Applied } from "../lifecycle/verdicts.ts";
import { notUpToDate } from "./not-up-to-date.ts";

/** With nothing to do, it waits for no writer. */
export async function enforceRules(archive: Archive, mayDelete: boolean): Promise<Applied | undefined> {
  const standing = async (db: Db) =>
    (await listRules(db)).filter(({ action }) => mayDelete || action !== "delete");
  const rules = await archive.read(standing);
  if (rules.every(({ action }) => action === "keep") || (await archive.read(rulesAreResting)))
    return undefined;
  if (await archive.read((db) => needsScan(db, rules))) await archive.write(rememberSecrets);

  let isDue = true;
  await archive
    .read(async (db) => {
      const current = await standing(db);
      const rest = mayDelete && !(await needsScan(db, current)) && (await restAhead(db, current));
      const due = await judge(db, current, isKnownToHoldSecret);
      isDue = due.archive.length + due.delete.length > 0;
      if (!isDue && rest) await startRest(db, rest);
    })
    .catch((error: unknown) => {
      // A rest that cannot be noted only means that the next sync judges again.
      if (isDue) throw error;
    });
  if (!isDue) return undefined;

  const { applyVerdicts } = await import("../lifecycle/verdicts.ts");
  // Judged again under the lock, since a keep rule or an unarchive may have come in between.
  return archive.write(async (db) => applyVerdicts(db, await judgeWhatWasRead(db, await standing(db))));
}

/** A sync of other folders, or one that failed on a file, has not seen whether a session was resumed. */
async function judgeWhatWasRead(db: Db, rules: Terms[]): Promise<Verdicts> {
  const due = await judge(db, rules, isKnownToHoldSecret);
  const [earliest] = ageCutoffs(rules);
  if (!earliest) return due;
  const waiting = new Set(await notUpToDate(db, [...due.resumable, ...due.archive], Date.parse(earliest)));
  return {
    archive: due.archive.filter((id) => !waiting.has(id)),
    delete: due.delete.filter((id) => !(waiting.has(id) && due.resumable.has(id))),
    resumable: due.resumable,
  };
}

const isUnscanned = sql`${session.hasSecret} is null`;

async function needsScan(db: Db, rules: Terms[]): Promise<boolean> {
  if (!rules.some(({ filters }) => filters.has_secret)) return false;
  return (await db.run(sql`select 1 from ${session} where ${isUnscanned} limit 1`)).rows.length > 0;
}

/** Scans only the sessions that are new or have grown, so that a standing rule stays cheap. */
async function rememberSecrets(db: Db): Promise<void> {
  const { sessionsWithSecrets } = await import("../secrets/in-archive.ts");
  const holders = await sessionsWithSecrets(db, isUnscanned);
  await db
    .update(session)
    .set({ hasSecret: among(session.id, holders) })
    .where(isUnscanned);
}
