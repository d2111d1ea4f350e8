// Passes a deletion on to descendants that were not there when it was made.
import { sql } from "drizzle-orm";
import { deletedKey, session, sessionUserState, tombstone } from "../../drizzle/schema.ts";
import { among, selectRows, updateRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { namedFingerprint } from "../db/fingerprint.ts";
import { bury, findTombstones, type Grave } from "./burial.ts";
import { deleteSessionIdentities } from "./delete.ts";
import { hasIdentity, type Identity, identityKey, SPAWN_TOOL, spawnId } from "./identity.ts";
import { dropMarks } from "./marks.ts";
import { deletedKeysAmong, keysWithTombstones } from "./tombstones.ts";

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

const spawnIdOf = ({ rootSourceId, spawnToolUseId }: Lineage) =>
  rootSourceId && spawnToolUseId ? spawnId(rootSourceId, spawnToolUseId) : undefined;

const named = (tool: string, names: Maybe[]) =>
  names.flatMap((sourceSessionId) => (typeof sourceSessionId === "string" ? { tool, sourceSessionId } : []));

/** The marks that would doom a session by descent: its ancestors' and its spawning call's. */
const forebearsOf = (child: Lineage) => [
  ...named(child.tool, [child.rootSourceId, child.parentSourceId]),
  ...named(SPAWN_TOOL, [spawnIdOf(child)]),
];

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
  const aliasesOf = await aliasesOfNew(db, candidates);
  const asked = candidates.flatMap((candidate) =>
    [candidate, ...forebearsOf(candidate), ...aliasesOf(candidate)].map((mark) => {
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

/** Lets sessions that an age rule deleted be stored again. Their tombstones still keep the old records out. */
export async function reopen(db: Db, resumed: Lineage[]): Promise<void> {
  await dropMarks(db, [...resumed, ...named(SPAWN_TOOL, resumed.map(spawnIdOf))]);
  await db.delete(deletedKey).where(
    among(
      deletedKey.key,
      resumed.flatMap((one) => spawnKeyOf(one) ?? []),
    ),
  );
}

/** An alias keeps a renamed file out. A session that is stored under its own name was not selected, and stays. */
async function aliasesOfNew(db: Db, candidates: Lineage[]) {
  const aliased = candidates.filter(({ aliases }) => aliases?.length);
  const stored = new Set((aliased.length > 0 ? await storedAmong(db, aliased) : []).map(identityKey));
  return (one: Lineage) => (stored.has(identityKey(one)) ? [] : named(one.tool, one.aliases ?? []));
}

const storedAmong = (db: Db, identities: Identity[]) =>
  selectRows(db, LINEAGE_FIELDS, sql`${session} where ${hasIdentity(session, identities)}`);

export const storedSubagents = (db: Db) =>
  selectRows(db, LINEAGE_FIELDS, sql`${session} where ${session.isSubagent} = 1`);

/**
 * Gives tombstones to refused sessions without storing their text, and deletes the stored sessions
 * that turn out to be among them or below them. Returns the ids of those.
 */
export async function inheritDeletedSessionTombstone(db: Db, graves: (Grave & Lineage)[]): Promise<number[]> {
  const earlier = await findTombstones(db, graves);
  const fresh = graves.filter((grave) => !earlier.get(identityKey(grave))?.isMarked);
  await bury(db, graves);
  const doomed = [...(await storedAmong(db, graves)), ...(await findRefused(db, await storedSubagents(db)))];
  const erased = await deleteSessionIdentities(
    db,
    doomed.map(({ id }) => id),
    { isInherited: true },
  );
  await tieToForebears(db, [...doomed, ...fresh.filter(({ withParent }) => withParent)]);
  return erased;
}

/** Makes the nearest deleted forebear each tombstone's parent, so that lifting that one lifts these. */
async function tieToForebears(db: Db, heirs: Lineage[]): Promise<void> {
  if (heirs.length === 0) return;
  const spawners = await deletedSpawners(db, heirs);
  const nearestFirst = (heir: Lineage) => {
    const callers = [spawnIdOf(heir), spawnKeyOf(heir)].map((lead) => spawners.get(lead));
    const names = [heir.parentSourceId, ...callers, heir.rootSourceId, ...(heir.aliases ?? [])];
    return named(
      heir.tool,
      names.filter((name) => name !== heir.sourceSessionId),
    ) as Identity[];
  };
  const tombstones = await findTombstones(db, [...heirs, ...heirs.flatMap(nearestFirst)]);
  const ties = heirs.flatMap((heir) => {
    const forebear = nearestFirst(heir).find((one) => tombstones.get(identityKey(one))?.isMarked);
    return forebear ? [[tombstones.get(identityKey(heir))?.id, forebear.sourceSessionId]] : [];
  });
  await updateRows(db, tombstone.id, [tombstone.parentSourceId], ties);
}

/** The deleted sessions whose calls started these, by spawn id and by spawn key. */
async function deletedSpawners(db: Db, heirs: Lineage[]): Promise<Map<Maybe, string>> {
  const [keys = [], ids = []] = [spawnKeyOf, spawnIdOf].map((leadOf) =>
    heirs.flatMap((heir) => leadOf(heir) ?? []),
  );
  const name = tombstone.sourceSessionId;
  const byKey = await selectRows(
    db,
    { name, lead: deletedKey.key },
    sql`${keysWithTombstones} where ${among(deletedKey.key, keys)} and not ${tombstone.isLifted}`,
  );
  const byId = await selectRows(
    db,
    { name, lead: sql<string>`spawn.value` },
    sql`${tombstone}, json_each(${tombstone.spawnIds}) spawn where ${among(sql`spawn.value`, ids)}`,
  );
  return new Map([...byKey, ...byId].map(({ name, lead }) => [lead, name]));
}
