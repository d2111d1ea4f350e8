// Writes tombstones, for sessions that were stored and for those that never will be.
import { getTableColumns, sql } from "drizzle-orm";
import { deletedKey, session, sessionUserState, tombstone, toolCall } from "../../drizzle/schema.ts";
import { among, insertRows, overwrite, selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { namedFingerprint } from "../db/fingerprint.ts";
import { hasIdentity, type Identity, identityKey, SPAWN_TOOL, sameIdentity, spawnId } from "./identity.ts";
import { putMarks } from "./marks.ts";
import { isDeletedMark } from "./tombstones.ts";

/** A tool call that leads to another file: a child, or a saved output. */
export type Lead = Pick<typeof toolCall.$inferSelect, "callId" | "isSpawn" | "spawnName" | "spillName">;

export interface Grave extends Identity {
  sourcePath: string | null;
  rootSourceId: string | null;
  parentSourceId: string | null;
  withParent: boolean;
  isResumable: boolean;
  leads: Lead[];
  at?: string | undefined;
}

export const LEAD_FIELDS = {
  callId: toolCall.callId,
  isSpawn: toolCall.isSpawn,
  spawnName: toolCall.spawnName,
  spillName: toolCall.spillName,
};

export const isLead = (call: Lead) => call.isSpawn || call.spawnName !== null || call.spillName !== null;

export const isStoredLead = sql`(${toolCall.isSpawn} or ${toolCall.spawnName} is not null or ${toolCall.spillName} is not null)`;

const familyOf = (member: Pick<Grave, "rootSourceId" | "sourceSessionId">) =>
  member.rootSourceId ?? member.sourceSessionId;

/** Marks the sessions as deleted. One that already is keeps its date and its terms. Returns each tombstone's id. */
export async function bury(db: Db, graves: Grave[]): Promise<Map<string, number>> {
  const now = new Date().toISOString();
  const earlier = await findTombstones(db, graves);
  const leadsOf = await leadsThatGo(db, graves);
  const fresh = new Map<string, Grave>();
  const rows = new Map<string, typeof tombstone.$inferInsert>();
  const spawnIds: string[] = [];

  for (const grave of graves) {
    const key = identityKey(grave);
    const before = earlier.get(key);
    const standing = before?.isMarked ? before : undefined;
    const calls = grave.tool === "claude_code" ? leadsOf(grave).filter(({ isSpawn }) => isSpawn) : [];
    const spawns = calls.map(({ callId }) => spawnId(familyOf(grave), callId));
    spawnIds.push(...spawns);
    if (!standing) fresh.set(key, grave);
    rows.set(key, {
      tool: grave.tool,
      sourceSessionId: grave.sourceSessionId,
      deletedAt: standing?.deletedAt ?? grave.at ?? now,
      sourcePath: grave.sourcePath ?? before?.sourcePath ?? null,
      parentSourceId: standing?.parentSourceId ?? grave.parentSourceId ?? grave.rootSourceId,
      withParent: (standing ?? grave).withParent,
      isResumable: (standing ?? grave).isResumable,
      isLifted: false,
      spawnIds: JSON.stringify([
        ...new Set([...JSON.parse((rows.get(key) ?? before)?.spawnIds ?? "[]"), ...spawns]),
      ]),
    });
  }

  const { deletedAt, sourcePath, parentSourceId, withParent, isResumable, isLifted } = tombstone;
  const changing = [
    deletedAt,
    sourcePath,
    parentSourceId,
    withParent,
    isResumable,
    isLifted,
    tombstone.spawnIds,
  ];
  await insertRows(db, tombstone, [...rows.values()], overwrite(...changing));
  await putMarks(db, [...fresh.values()], "deleted");
  await putMarks(
    db,
    spawnIds.map((sourceSessionId) => ({ tool: SPAWN_TOOL, sourceSessionId })),
    "deleted",
  );

  const ids = new Map([...(await findTombstones(db, graves))].map(([key, { id }]) => [key, id]));
  const named = graves.map((grave) => {
    const names = leadsOf(grave).flatMap(({ spawnName, spillName }) =>
      [spawnName ?? [], spillName ?? []].flat(),
    );
    return {
      tombstoneId: ids.get(identityKey(grave)) ?? 0,
      keys: names.map((name) => namedFingerprint(familyOf(grave), name)),
    };
  });
  await addDeletedKeys(db, named);
  return ids;
}

export function addDeletedKeys(db: Db, groups: { tombstoneId: number; keys: string[] }[]): Promise<void> {
  const rows = groups.flatMap(({ tombstoneId, keys }) => keys.map((key) => ({ tombstoneId, key })));
  return insertRows(db, deletedKey, rows, "do nothing");
}

/** By identity. `isMarked` is false once a tombstone is lifted or its session resumed. */
export async function findTombstones(db: Db, identities: Identity[]) {
  const isMarked = sql<number>`exists (select 1 from ${sessionUserState}
    where ${sameIdentity(sessionUserState, tombstone)} and ${isDeletedMark})`;
  const rows = await selectRows(
    db,
    { ...getTableColumns(tombstone), isMarked },
    sql`${tombstone} where ${hasIdentity(tombstone, identities)}`,
  );
  return new Map(rows.map((row) => [identityKey(row), row]));
}

/** A forked subagent replays its parent's calls. What those calls lead to is not its own, and stays. */
async function leadsThatGo(db: Db, graves: Grave[]): Promise<(grave: Grave) => Lead[]> {
  const families = graves.filter(({ leads }) => leads.length > 0).map(familyOf);
  const inFamilies = sql`(${among(session.sourceSessionId, families)} or ${among(session.rootSourceId, families)})`;
  const staying = await selectRows(
    db,
    { callId: toolCall.callId, rootSourceId: session.rootSourceId, sourceSessionId: session.sourceSessionId },
    sql`${session} cross join ${toolCall} on ${toolCall.sessionId} = ${session.id}
      where ${inFamilies} and not ${hasIdentity(session, graves)} and ${isStoredLead}`,
  );
  const kept = new Set(staying.map((call) => spawnId(familyOf(call), call.callId)));
  return (grave) => grave.leads.filter(({ callId }) => !kept.has(spawnId(familyOf(grave), callId)));
}
