// Resolves each subagent's parent from what its family's files say, whatever order they came in.
import { sql } from "drizzle-orm";
import { session, toolCall } from "../../drizzle/schema.ts";
import { among, selectRows, updateRows, valuesOf } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { hasIdentity, identityKey } from "../lifecycle/identity.ts";
import { LINEAGE_FIELDS } from "../lifecycle/inheritance.ts";
import { idsWhere, withAncestors, withDescendants } from "../lifecycle/tree.ts";
import type { SessionRow } from "./session-rows.ts";

type Member = Pick<SessionRow, "id" | "tool" | "sourceSessionId" | "rootSourceId">;

const familyOf = ({ tool, rootSourceId, sourceSessionId }: Member) =>
  `${tool} ${rootSourceId ?? sourceSessionId}`;

/** Links the subagents among `changed`, and those whose parent one of them may be. */
export async function linkFamilies(db: Db, changed: SessionRow[]): Promise<void> {
  if (changed.length === 0) return;
  const names = changed.flatMap(({ sourceSessionId, rootSourceId }) =>
    [sourceSessionId, rootSourceId ?? []].flat(),
  );
  const subagents = await selectRows(
    db,
    { ...LINEAGE_FIELDS, parentSessionId: session.parentSessionId },
    sql`${session} where +${session.isSubagent} and (${among(
      session.id,
      changed.map(({ id }) => id),
    )}
      or ${among(session.rootSourceId, names)} or ${among(session.parentSourceId, names)})`,
  );
  if (subagents.length === 0) return;

  const named = subagents.flatMap(({ tool, rootSourceId, parentSourceId }) =>
    [rootSourceId ?? [], parentSourceId ?? []].flat().map((sourceSessionId) => ({ tool, sourceSessionId })),
  );
  const elders = await selectRows(db, LINEAGE_FIELDS, sql`${session} where ${hasIdentity(session, named)}`);
  const members = new Map([...elders, ...subagents].map((member) => [identityKey(member), member]));
  const callers = await spawningCalls(db, [...members.values()]);

  const links = subagents.flatMap((child) => {
    const stored = (name: string | null) => members.get(`${child.tool} ${name}`)?.id;
    const family = `${child.tool} ${child.rootSourceId ?? child.parentSourceId}`;
    const callOf = (key: string) =>
      callers.get(`${family} ${key}`)?.find(({ sessionId }) => sessionId !== child.id);
    const call = callOf(`call ${child.spawnToolUseId}`) ?? callOf(`name ${child.spawnName}`);
    const parent = stored(child.parentSourceId) ?? call?.sessionId ?? stored(child.rootSourceId) ?? null;
    const link = {
      parent: parent === child.id ? null : parent,
      callId: child.spawnToolUseId ?? call?.callId ?? null,
    };
    const isSame = link.parent === child.parentSessionId && link.callId === child.spawnToolUseId;
    return isSame ? [] : [[child.id, link.parent, link.callId]];
  });
  await updateRows(db, session.id, [session.parentSessionId, session.spawnToolUseId], links);
  await settleDepths(db, [
    ...links.map(([id]) => id as number),
    ...changed.filter((row) => row.isSubagent).map(({ id }) => id),
  ]);
}

/** By family and call id or child's name. The root and earlier sessions come first, as a later one may only replay the call. */
async function spawningCalls(db: Db, members: Member[]) {
  const calls = await selectRows(
    db,
    { sessionId: toolCall.sessionId, callId: toolCall.callId, spawnName: toolCall.spawnName },
    sql`${toolCall} indexed by tool_call_spawn join ${session} on ${session.id} = ${toolCall.sessionId}
      where ${among(
        toolCall.sessionId,
        members.map(({ id }) => id),
      )} and (is_spawn or tool_call.spawn_name is not null)
        and (is_spawn or ${toolCall.name} is null)
      order by ${session.isSubagent}, ${session.startedAt}, ${session.sourceSessionId}, ${toolCall.calledAt}`,
  );
  const families = new Map(members.map((member) => [member.id, familyOf(member)]));
  const named = calls.filter(({ spawnName }) => spawnName !== null);
  return new Map([
    ...Map.groupBy(calls, (call) => `${families.get(call.sessionId)} call ${call.callId}`),
    ...Map.groupBy(named, (call) => `${families.get(call.sessionId)} name ${call.spawnName}`),
  ]);
}

/** Walks down from the top of each affected tree. What the walk never reaches hangs on a cycle, and has no depth. */
async function settleDepths(db: Db, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  const tops = idsWhere(
    sql`${session.parentSessionId} is null and ${session.id} in ${withAncestors(valuesOf(ids))}`,
  );
  await db.run(
    sql`update ${session} set spawn_depth = null where ${session.id} in ${withDescendants(valuesOf(ids))}`,
  );
  await db.run(sql`
    with recursive depths(id, depth) as (
      select id, is_subagent from session where id in ${tops}
      union all select child.id, depth + 1 from session child join depths on child.parent_session_id = depths.id
    ) update session set spawn_depth = depth from depths where session.id = depths.id and spawn_depth is not depth`);
}
