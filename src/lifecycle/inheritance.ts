// Passes a deletion on to descendants that were not there when it was made.
import { sql } from "drizzle-orm";
import { session, sessionUserState } from "../../drizzle/schema.ts";
import { selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { namedFingerprint } from "../db/fingerprint.ts";
import { bury, type Grave } from "./burial.ts";
import { deleteSessionIdentities } from "./delete.ts";
import { hasIdentity, type Identity, identityKey, SPAWN_TOOL, spawnId } from "./identity.ts";
import { deletedKeysAmong } from "./tombstones.ts";

type Maybe = string | null | undefined;

export interface Lineage extends Identity {
  rootSourceId?: Maybe;
  parentSourceId?: Maybe;
  spawnToolUseId?: Maybe;
  spawnName?: Maybe;
  aliases?: string[] | undefined;
}

export const LINEAGE_FIELDS = {
  id: session.id,
  tool: session.tool,
  sourceSessionId: session.sourceSessionId,
  rootSourceId: session.rootSourceId,
  parentSourceId: session.parentSourceId,
  spawnToolUseId: session.spawnToolUseId,
  spawnName: session.spawnName,
};

/** The marks that would doom a session by descent: its ancestors' and its spawning call's. */
function forebearsOf({ tool, rootSourceId, parentSourceId, spawnToolUseId, aliases = [] }: Lineage) {
  const names = [rootSourceId, parentSourceId, ...aliases].filter((name) => typeof name === "string");
  const spawn =
    rootSourceId && spawnToolUseId
      ? [{ tool: SPAWN_TOOL, sourceSessionId: spawnId(rootSourceId, spawnToolUseId) }]
      : [];
  return [...names.map((sourceSessionId) => ({ tool, sourceSessionId })), ...spawn];
}

const spawnKeyOf = ({ rootSourceId, parentSourceId, spawnName }: Lineage) =>
  spawnName ? namedFingerprint(rootSourceId ?? parentSourceId ?? "", spawnName) : undefined;

/**
 * The sessions that are deleted, or descend from one that is, even through others in the list.
 * `assumeDeleted` adds marks that are not written yet.
 */
export async function findRefused<T extends Lineage>(
  db: Db,
  candidates: T[],
  assumeDeleted: Parameters<typeof identityKey>[0][] = [],
): Promise<Set<T>> {
  const dependents = new Map<string, T[]>();
  const asked = candidates.flatMap((candidate) =>
    [candidate, ...forebearsOf(candidate)].map((mark) => {
      const key = identityKey(mark);
      if (!dependents.get(key)?.push(candidate)) dependents.set(key, [candidate]);
      return mark;
    }),
  );
  const marks = await selectRows(
    db,
    { tool: sessionUserState.tool, sourceSessionId: sessionUserState.sourceSessionId },
    sql`${sessionUserState} where ${hasIdentity(sessionUserState, asked)} and +${sessionUserState.state} = 'deleted'`,
  );
  const spawnKeys = candidates.map(spawnKeyOf);
  const deletedSpawns = new Set(
    await deletedKeysAmong(
      db,
      spawnKeys.filter((key) => key !== undefined),
    ),
  );

  const refused = new Set(candidates.filter((_, at) => deletedSpawns.has(spawnKeys[at] ?? "")));
  // A set's iterator also visits what is added on the way.
  const doomed = new Set([...marks, ...assumeDeleted, ...refused].map(identityKey));
  for (const key of doomed) {
    for (const dependent of dependents.get(key) ?? []) {
      refused.add(dependent);
      doomed.add(identityKey(dependent));
    }
  }
  return refused;
}

export const storedSubagents = (db: Db) =>
  selectRows(db, LINEAGE_FIELDS, sql`${session} where ${session.isSubagent} = 1`);

/**
 * Gives tombstones to refused sessions without storing their text, and deletes the stored sessions
 * that turn out to be among them or below them. Returns the ids of those.
 */
export async function inheritDeletedSessionTombstone(db: Db, graves: Grave[]): Promise<number[]> {
  await bury(db, graves);
  const named = await selectRows(db, LINEAGE_FIELDS, sql`${session} where ${hasIdentity(session, graves)}`);
  const doomed = [...named, ...(await findRefused(db, await storedSubagents(db)))];
  return deleteSessionIdentities(
    db,
    doomed.map(({ id }) => id),
    { isInherited: true },
  );
}
