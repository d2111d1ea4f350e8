// What tombstones block. `burial.ts` writes them and `lift.ts` takes them back.
import { sql } from "drizzle-orm";
import { deletedKey, recordKey, sessionUserState, tombstone } from "../../drizzle/schema.ts";
import { among, selectRows, selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { isLoose } from "../db/fingerprint.ts";
import type { Tombstone } from "../shapes.ts";
import { hasIdentity, type Identity } from "./identity.ts";

export const isDeletedMark = sql`${sessionUserState.state} = 'deleted'`;

/** A key that a stored session still holds never left the archive, so it blocks nothing. */
export const isUnheld = sql`not exists (select 1 from ${recordKey} where ${recordKey.key} = ${deletedKey.key})`;

export const keysWithTombstones = sql`${deletedKey} join ${tombstone} on ${tombstone.id} = ${deletedKey.tombstoneId}`;

export async function hasTombstones(db: Db): Promise<boolean> {
  const { rows } = await db.run(sql`select 1 from ${tombstone} where not ${tombstone.isLifted}
    union all select 1 from ${sessionUserState} where ${isDeletedMark} limit 1`);
  return rows.length > 0;
}

export async function deletedAmong(
  db: Db,
  tool: string,
  sourceSessionIds: Iterable<string>,
): Promise<Set<string>> {
  const { sourceSessionId } = sessionUserState;
  const where = sql`${sessionUserState.tool} = ${tool} and ${among(sourceSessionId, sourceSessionIds)}`;
  return new Set(
    await selectValues(
      db,
      sourceSessionId,
      sql`${sessionUserState} where ${where} and +${sessionUserState.state} = 'deleted'`,
    ),
  );
}

export function deletedKeysAmong(db: Db, keys: Iterable<string>): Promise<string[]> {
  const where = sql`${among(deletedKey.key, keys)} and not ${tombstone.isLifted} and ${isUnheld}`;
  return selectValues(db, deletedKey.key, sql`${keysWithTombstones} where ${where}`);
}

/** Those of a session's `keys` that would bring deleted records back. */
export async function blockedKeys(db: Db, identity: Identity, keys: string[]): Promise<Set<string>> {
  const blocked = new Set(await deletedKeysAmong(db, keys));
  if (blocked.size === 0) return blocked;
  const own = await selectRows(
    db,
    { key: deletedKey.key, isLifted: tombstone.isLifted },
    sql`${keysWithTombstones} where ${hasIdentity(tombstone, [identity])} and ${among(deletedKey.key, blocked)}`,
  );
  for (const { key, isLifted } of own) if (isLifted) blocked.delete(key);
  // Loose keys prove nothing alone, unless the session itself was deleted and has been resumed.
  const isProven = own.some(({ isLifted }) => !isLifted) || [...blocked].some((key) => !isLoose(key));
  return isProven ? blocked : new Set();
}

/** Newest first. */
export function listTombstones(db: Db): Promise<Tombstone[]> {
  return selectRows(
    db,
    {
      tool: tombstone.tool,
      source_session_id: tombstone.sourceSessionId,
      source_path: tombstone.sourcePath,
      deleted_at: tombstone.deletedAt,
    },
    sql`${tombstone} where not ${tombstone.isLifted} order by ${tombstone.deletedAt} desc, ${tombstone.id}`,
  );
}
