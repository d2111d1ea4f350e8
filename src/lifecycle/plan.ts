import { statSync } from "node:fs";
import { type SQL, sql } from "drizzle-orm";
import { ingestSource, session, shownTitle } from "../../drizzle/schema.ts";
import { among, selectRows, selectValues, valuesOf } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { invalid } from "../errors.ts";
import type { Action, Plan, PlannedSession, Selection } from "../shapes.ts";
import { maskTitles } from "./masking.ts";
import { select } from "./selection.ts";
import { strayOutputsOf } from "./stray-outputs.ts";
import { subtreeOf, withAncestors } from "./tree.ts";
import { hasOwnMark } from "./visibility.ts";

export function describeSessions(db: Db, where: SQL): Promise<PlannedSession[]> {
  return selectRows(
    db,
    {
      id: session.id,
      tool: session.tool,
      source_session_id: session.sourceSessionId,
      title: shownTitle,
      project_path: session.projectPath,
      started_at: session.startedAt,
      ended_at: session.endedAt,
      is_subagent: session.isSubagent,
      size_bytes: session.sizeBytes,
    },
    sql`${session} where ${where} order by ${session.id}`,
  );
}

/** What an action would do. It changes nothing, so a dry run is this alone. */
export async function planChange(db: Db, action: Action, selection: Selection): Promise<Plan> {
  if (selection.with_copies && action !== "delete") throw invalid("--with-copies belongs to delete");
  let selected = await select(db, selection);
  if (selection.with_copies) selected = await addCopies(db, selected);
  if (!selection.ids && action === "archive") selected = await topmost(db, selected);
  if (!selection.ids && action === "unarchive") {
    selected = await selectValues(
      db,
      session.id,
      sql`${session} where ${among(session.id, selected)} and ${hasOwnMark}`,
    );
  }
  return maskTitles(await planFor(db, action, selected), selection);
}

/** Those whose parent is not among them: one mark hides a whole tree. */
export function topmost(db: Db, ids: number[]): Promise<number[]> {
  const followsParent = sql`${session.spawnDepth} > 0 and ${among(session.parentSessionId, ids)}`;
  return selectValues(
    db,
    session.id,
    sql`${session} where ${among(session.id, ids)} and not ifnull(${followsParent}, 0)`,
  );
}

export async function planFor(db: Db, action: Action, selected: number[]): Promise<Plan> {
  const ids = await subtreeOf(db, selected);
  const sessions = await describeSessions(db, among(session.id, ids));
  const plan: Plan = {
    action,
    selected,
    sessions,
    copies_in: [],
    parents_keeping: [],
    sources_remaining: [],
    without_source: [],
  };
  if (action !== "delete" || ids.length === 0) return plan;

  const parents = sql`(select ${session.parentSessionId} from ${session} where ${among(session.id, ids)})`;
  const strays = await strayOutputsOf(db, ids);
  const sources = await selectRows(
    db,
    {
      path: ingestSource.path,
      sessionId: ingestSource.sessionId,
      isTranscript: sql<number>`(select v.kind = 'transcript' from file_version v where v.id = ${ingestSource.versionId})`,
    },
    sql`${ingestSource} where ${among(ingestSource.sessionId, ids)} ${strays.length > 0 ? sql`or ${among(ingestSource.versionId, strays)}` : sql``} order by ${ingestSource.path}`,
  );
  const remaining = sources.filter(({ path }) => mayHoldText(path));
  const withSource = new Set(
    remaining.filter(({ isTranscript }) => isTranscript).map(({ sessionId }) => sessionId),
  );
  return {
    ...plan,
    copies_in: await describeSessions(db, among(session.id, (await addCopies(db, ids)).slice(ids.length))),
    parents_keeping: await describeSessions(
      db,
      sql`${session.id} in ${parents} and not ${among(session.id, ids)}`,
    ),
    sources_remaining: remaining.map(({ path }) => path),
    without_source: ids.filter((id) => !withSource.has(id)),
  };
}

function mayHoldText(path: string): boolean {
  try {
    return statSync(path).size > 0;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EACCES";
  }
}

/**
 * The other sessions that repeat a record of these. History that a subagent copied from a
 * surviving ancestor is the ancestor's, so it names neither that ancestor nor the siblings.
 */
function copyHolders(db: Db, ids: number[]): Promise<number[]> {
  const going = valuesOf(ids);
  return selectValues(
    db,
    sql<number>`distinct other.session_id`,
    sql`record_key own cross join record_key other indexed by record_key_key on other.key = own.key
      where own.session_id in ${going} and own.key < '~' and +other.session_id not in ${going}
      and not exists (
        select 1 from record_key above indexed by record_key_key where above.key = own.key
        and +above.session_id not in ${going} and +above.session_id in ${withAncestors(going)})`,
  );
}

/** Repeats until none is left, since a copy that is added can have copies of its own. */
async function addCopies(db: Db, selected: number[]): Promise<number[]> {
  const holders = await copyHolders(db, await subtreeOf(db, selected));
  return holders.length === 0 ? selected : addCopies(db, [...selected, ...holders]);
}
