import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { among } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import type { SyncReport } from "../shapes.ts";
import { isKnownToHoldSecret, judge, listRules, type Verdicts } from "./rule-matching.ts";
import { restAhead, rulesAreResting, startRest } from "./rule-rest.ts";
import { subtreeOf } from "./tree.ts";

type Applied = Pick<SyncReport, "archived_by_rule" | "deleted_by_rule">;

const NONE: Applied = { archived_by_rule: [], deleted_by_rule: [] };

/** Applies the rules to the stored sessions. While they rest, it takes no write lock. */
export async function enforceRules(
  archive: Archive,
  { mayDelete }: { mayDelete: boolean },
): Promise<Applied> {
  const standing = async (db: Db) =>
    (await listRules(db)).filter(({ action }) => mayDelete || action !== "delete");
  const isIdle = await archive.read(
    async (db) => (await standing(db)).every(({ action }) => action === "keep") || rulesAreResting(db),
  );
  if (isIdle) return NONE;
  return archive.write(async (db) => {
    const rules = await standing(db);
    if (rules.some(({ filters }) => filters.has_secret)) await rememberSecrets(db);
    const rest = mayDelete && (await restAhead(db, rules));
    const due = await judge(db, rules, isKnownToHoldSecret);
    if (due.archive.length + due.delete.length > 0) return applyVerdicts(db, due);
    if (rest) await startRest(db, rest);
    return NONE;
  });
}

export async function applyVerdicts(db: Db, verdicts: Verdicts): Promise<Applied> {
  const [{ setSessionUserState }, { topmost }] = await Promise.all([
    import("./state.ts"),
    import("./plan.ts"),
  ]);
  const applied = {
    archived_by_rule: await subtreeOf(db, verdicts.archive),
    deleted_by_rule: await subtreeOf(db, verdicts.delete),
  };
  await setSessionUserState(db, await topmost(db, verdicts.archive), "archived");
  await setSessionUserState(db, verdicts.delete, "deleted", { resumable: verdicts.resumable });
  return applied;
}

/** Scans only the sessions that are new or have grown, so that a standing rule stays cheap. */
async function rememberSecrets(db: Db): Promise<void> {
  const isUnknown = sql`${session.hasSecret} is null`;
  const { rows } = await db.run(sql`select 1 from ${session} where ${isUnknown} limit 1`);
  if (rows.length === 0) return;
  const { sessionsWithSecrets } = await import("../secrets/in-archive.ts");
  const holders = await sessionsWithSecrets(db, isUnknown);
  await db
    .update(session)
    .set({ hasSecret: among(session.id, holders) })
    .where(isUnknown);
}
