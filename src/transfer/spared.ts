// An age rule on another machine judged its own copy of a session, which may be behind the one here.
import { sql } from "drizzle-orm";
import { recordKey, session } from "../../drizzle/schema.ts";
import { among, selectRows, selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { hasIdentity } from "../lifecycle/identity.ts";
import { judge, type Terms } from "../lifecycle/rule-matching.ts";
import { secretCondition } from "../lifecycle/rules.ts";
import { andAncestors, subtreeOf } from "../lifecycle/tree.ts";
import { notUpToDate } from "../sync/not-up-to-date.ts";
import { byKey, withFollowers } from "./merge.ts";
import { identityOf, keyOf, type TombstoneEntry } from "./state-file.ts";

/** The stored sessions that an age rule deleted elsewhere, but that were resumed or are protected here. */
export async function findSpared(db: Db, tombstones: TombstoneEntry[], keeps: Terms[]): Promise<Set<string>> {
  const entries = byKey(tombstones);
  const byAge = withFollowers(
    tombstones.filter((one) => one.resumable || one.resumed).map(keyOf),
    tombstones,
  );
  const named = tombstones.filter((entry) => byAge.has(keyOf(entry))).map(identityOf);
  const ids = await subtreeOf(
    db,
    await selectValues(db, session.id, sql`${session} where ${hasIdentity(session, named)}`),
  );
  if (ids.length === 0) return new Set();

  const stored = await selectRows(
    db,
    {
      id: session.id,
      tool: session.tool,
      source_session_id: session.sourceSessionId,
      endedAt: session.endedAt,
      keys: sql<string | null>`(select group_concat(${recordKey.key}) from ${recordKey}
        where ${recordKey.sessionId} = ${session.id})`,
    },
    sql`${session} where ${among(session.id, ids)}`,
  );
  const ahead = stored.filter((row) => {
    const entry = entries.get(keyOf(row));
    if (!entry || entry.resumed || (row.endedAt ?? "") > entry.at) return true;
    return !new Set(row.keys?.split(",")).isSubsetOf(new Set(entry.keys));
  });
  const everything = [...keeps, { action: "delete" as const, filters: {} }];
  const verdicts = await judge(db, everything, await secretCondition(db, keeps));
  const unprotected = new Set(await subtreeOf(db, verdicts.delete));
  const alive = new Set([
    ...(await andAncestors(
      db,
      ahead.map(({ id }) => id),
    )),
    ...(await notUpToDate(db, ids)),
  ]);
  const spared = stored.filter(({ id }) => alive.has(id) || !unprotected.has(id));
  return new Set(spared.map(keyOf)).intersection(byAge);
}
