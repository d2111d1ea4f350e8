// Writes the decisions that a merge took. Stored sessions are left to the caller.
import { eq } from "drizzle-orm";
import { rule, tombstone } from "../../drizzle/schema.ts";
import { insertRows, overwrite } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { addDeletedKeys, findTombstones } from "../lifecycle/burial.ts";
import { SPAWN_TOOL } from "../lifecycle/identity.ts";
import { liftTombstones } from "../lifecycle/lift.ts";
import { putMarks, releaseMarks } from "../lifecycle/marks.ts";
import { listRules } from "../lifecycle/rule-matching.ts";
import { isStanding, type Merge } from "./merge.ts";
import { type Entry, identityOf, keyOf, type RuleEntry, type TombstoneEntry, termsOf } from "./state-file.ts";

const KEYS_PER_STATEMENT = 100_000;

const dated = (entry: Entry & { at: string }) => ({ ...identityOf(entry), at: entry.at });

export async function storeMerge(
  db: Db,
  { lifts, marks, tombstones, spawn_ids, rules }: Merge,
): Promise<void> {
  await liftTombstones(db, lifts.map(dated));
  const { archived = [], unarchived = [], lifted = [] } = Object.groupBy(marks, ({ state }) => state);
  await putMarks(db, archived.map(dated), "archived");
  await releaseMarks(db, unarchived.map(dated), "unarchived");
  await releaseMarks(db, lifted.map(dated), "lifted");
  await storeTombstones(db, tombstones);
  const spawns = [...spawn_ids, ...tombstones.flatMap((entry) => entry.spawn_ids)];
  await putMarks(
    db,
    spawns.map((sourceSessionId) => ({ tool: SPAWN_TOOL, sourceSessionId })),
    "deleted",
  );
  await storeRules(db, rules);
}

// Not `bury`, which keeps the terms of a standing tombstone and knows no resumed one.
async function storeTombstones(db: Db, entries: TombstoneEntry[]): Promise<void> {
  const earlier = await findTombstones(db, entries.map(identityOf));
  const rows = entries.map((entry) => {
    const before = earlier.get(keyOf(entry));
    const kept = entry.resumed ? before : undefined;
    return {
      ...identityOf(entry),
      deletedAt: kept?.deletedAt ?? entry.at,
      parentSourceId: kept?.parentSourceId ?? entry.parent_source_id,
      withParent: kept?.withParent ?? entry.with_parent,
      isResumable: kept?.isResumable ?? entry.resumable,
      isLifted: false,
      spawnIds: JSON.stringify([...new Set([...JSON.parse(before?.spawnIds ?? "[]"), ...entry.spawn_ids])]),
    };
  });
  const { deletedAt, parentSourceId, withParent, isResumable, isLifted, spawnIds } = tombstone;
  const terms = overwrite(deletedAt, parentSourceId, withParent, isResumable, isLifted, spawnIds);
  await insertRows(db, tombstone, rows, terms);
  await putMarks(db, entries.filter(isStanding).map(dated), "deleted");
}

/** The keys that pass `isWanted`, a bounded number to a statement. */
export async function storeKeys(
  db: Db,
  entries: TombstoneEntry[],
  isWanted: (key: string) => boolean,
): Promise<void> {
  const stored = await findTombstones(db, entries.map(identityOf));
  let [groups, size]: [Parameters<typeof addDeletedKeys>[1], number] = [[], 0];
  for (const entry of entries) {
    const [tombstoneId, wanted] = [stored.get(keyOf(entry))?.id ?? 0, entry.keys.filter(isWanted)];
    for (let start = 0; start < wanted.length; start += KEYS_PER_STATEMENT) {
      const keys = wanted.slice(start, start + KEYS_PER_STATEMENT);
      groups.push({ tombstoneId, keys });
      size += keys.length;
      if (size < KEYS_PER_STATEMENT) continue;
      await addDeletedKeys(db, groups);
      [groups, size] = [[], 0];
      // Native buffers are freed only between turns of the event loop.
      await new Promise(setImmediate);
    }
  }
  await addDeletedKeys(db, groups);
}

async function storeRules(db: Db, entries: RuleEntry[]): Promise<void> {
  const standing = new Map((await listRules(db)).map((one) => [termsOf(one), one.id]));
  const fresh: (typeof rule.$inferInsert)[] = [];
  for (const entry of entries.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at))) {
    const { action, filters, state, at } = entry;
    const id = standing.get(termsOf(entry));
    const removedAt = state === "removed" ? at : null;
    // A removal is kept even for a rule that was never here, to be passed on to a third machine.
    if (id === undefined) fresh.push({ action, filters, createdAt: at, removedAt });
    else
      await db
        .update(rule)
        .set(removedAt ? { removedAt } : { createdAt: at })
        .where(eq(rule.id, id));
  }
  await insertRows(db, rule, fresh);
}
