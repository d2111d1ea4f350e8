// Reads the user's decisions out of an archive.
import { sql } from "drizzle-orm";
import { deletedKey, rule, sessionRelease, sessionUserState, tombstone } from "../../drizzle/schema.ts";
import { selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { columnsOf } from "../db/text-as-bytes.ts";
import { SPAWN_TOOL, sameIdentity } from "../lifecycle/identity.ts";
import { isStandingRelease } from "../lifecycle/marks.ts";
import { isDeletedMark, isUnheld, keysWithTombstones } from "../lifecycle/tombstones.ts";
import type { Tool } from "../shapes.ts";
import {
  keyOf,
  type MarkEntry,
  type RuleEntry,
  type State,
  type TombstoneEntry,
  termsOf,
} from "./state-file.ts";

/** The same decisions always give the same state, in the same order. */
export async function exportState(db: Db): Promise<State> {
  const state = await readDecisions(db);
  const keys = await readKeys(db);
  for (const entry of state.tombstones) entry.keys = keys.get(keyOf(entry)) ?? [];
  return state;
}

/** All but the tombstones' keys, which are most of the bulk. */
export async function readDecisions(db: Db): Promise<State> {
  const tombstones = await readTombstones(db);
  const owned = new Set(tombstones.flatMap(({ spawn_ids }) => spawn_ids));
  const spawns = await selectRows(
    db,
    { id: sessionUserState.sourceSessionId },
    sql`${sessionUserState} where ${sessionUserState.tool} = ${SPAWN_TOOL} order by 1`,
  );
  return {
    marks: await readMarks(db),
    tombstones,
    spawn_ids: spawns.map(({ id }) => id).filter((id) => !owned.has(id)),
    rules: await readRules(db),
  };
}

async function readMarks(db: Db): Promise<MarkEntry[]> {
  const mark = { tool: sql<Tool>`mark.tool`, sourceSessionId: sql<string>`mark.source_session_id` };
  const rows = await selectRows(
    db,
    {
      tool: mark.tool,
      source_session_id: mark.sourceSessionId,
      state: sql<MarkEntry["state"]>`mark.state`,
      at: sql<string>`mark.updated_at`,
      after_lift: tombstone.isLifted,
    },
    sql`(select tool, source_session_id, state, updated_at from ${sessionUserState} where state = 'archived'
        union all select tool, source_session_id, kind, released_at from ${sessionRelease} where ${isStandingRelease}) mark
      left join ${tombstone} on ${sameIdentity(tombstone, mark)} order by 1, 2`,
  );
  return rows.map((row) => ({ ...row, after_lift: row.after_lift === true && row.state !== "lifted" }));
}

async function readTombstones(db: Db): Promise<TombstoneEntry[]> {
  const rows = await selectRows(
    db,
    {
      tool: tombstone.tool,
      source_session_id: tombstone.sourceSessionId,
      at: tombstone.deletedAt,
      parent_source_id: sql<string | null>`nullif(${tombstone.parentSourceId}, '')`,
      with_parent: tombstone.withParent,
      resumable: tombstone.isResumable,
      resumed: sql<number>`not exists (select 1 from ${sessionUserState}
        where ${sameIdentity(sessionUserState, tombstone)} and ${isDeletedMark})`,
      spawn_ids: tombstone.spawnIds,
    },
    sql`${tombstone} where not ${tombstone.isLifted} order by 1, 2`,
  );
  return rows.map((row) => ({
    ...row,
    resumed: row.resumed === 1,
    spawn_ids: JSON.parse(row.spawn_ids).sort(),
    keys: [],
  }));
}

/**
 * A key that a stored or a lifted session has stays here. On a machine that has yet to read that
 * session, it would cut the records out of it.
 */
async function readKeys(db: Db): Promise<Map<string, string[]>> {
  const lifted = sql`(select ${deletedKey.key} from ${keysWithTombstones} where ${tombstone.isLifted})`;
  const rows = await selectRows(
    db,
    {
      tool: tombstone.tool,
      source_session_id: tombstone.sourceSessionId,
      keys: sql<string>`group_concat(${deletedKey.key})`,
    },
    sql`${keysWithTombstones} where ${isUnheld} and ${deletedKey.key} not in ${lifted}
      group by ${deletedKey.tombstoneId}`,
  );
  return new Map(rows.map((row) => [keyOf(row), row.keys.split(",").sort()]));
}

/** The last change of each rule, which may have been added and removed many times. */
async function readRules(db: Db): Promise<RuleEntry[]> {
  const rows = await db.select(columnsOf(rule)).from(rule).orderBy(sql`${rule.removedAt} nulls last`);
  const entries = rows.map(
    ({ action, filters, createdAt, removedAt }): RuleEntry => ({
      action,
      filters,
      state: removedAt === null ? "added" : "removed",
      at: removedAt ?? createdAt,
    }),
  );
  const latest = new Map(entries.map((entry) => [termsOf(entry), entry]));
  return [...latest].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => entry);
}
