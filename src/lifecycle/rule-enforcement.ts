import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { among } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import type { SyncReport } from "../shapes.ts";
import { isKnownToHoldSecret, judge, listRules, type Terms, type Verdicts } from "./rule-matching.ts";
import { subtreeOf } from "./tree.ts";

type Applied = Pick<SyncReport, "archived_by_rule" | "deleted_by_rule">;

/** Applies the rules to the stored sessions. With nothing to do, it takes no write lock. */
export async function enforceRules(archive: Archive, rules: Terms[]): Promise<Applied> {
  const none = { archived_by_rule: [], deleted_by_rule: [] };
  if (rules.every(({ action }) => action === "keep")) return none;
  if (rules.some(({ filters }) => filters.has_secret)) await rememberSecrets(archive);
  const due = await archive.read((db) => judge(db, rules, isKnownToHoldSecret));
  if (due.archive.length + due.delete.length === 0) return none;
  // Judged again under the lock, since a keep rule or an unarchive may have come in between.
  return archive.write(async (db) => {
    const standing = await listRules(db);
    const same = standing.filter(
      ({ action }) => action === "keep" || rules.some((one) => one.action === action),
    );
    return applyVerdicts(db, await judge(db, same, isKnownToHoldSecret));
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
async function rememberSecrets(archive: Archive): Promise<void> {
  const isUnknown = sql`${session.hasSecret} is null`;
  const { rows } = await archive.read((db) =>
    db.run(sql`select 1 from ${session} where ${isUnknown} limit 1`),
  );
  if (rows.length === 0) return;
  const { sessionsWithSecrets } = await import("../secrets/in-archive.ts");
  await archive.write(async (db) => {
    const holders = await sessionsWithSecrets(db, isUnknown);
    await db
      .update(session)
      .set({ hasSecret: among(session.id, holders) })
      .where(isUnknown);
  });
}
