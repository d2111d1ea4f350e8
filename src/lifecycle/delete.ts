import { sql } from "drizzle-orm";
import {
  deletedKey,
  ingestSource,
  recordKey,
  session,
  titleHint,
  tombstone,
  toolCall,
} from "../../drizzle/schema.ts";
import { among, selectRows, selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { requireErasure } from "../db/erasure.ts";
import { addPostings, eraseFormerTitles, eraseFromIndex } from "../db/search-index.ts";
import { hintedSessions, settleTitles } from "../db/titles.ts";
import { creditSharedRequests, sharedRequestKeys, sumUsage } from "../db/usage.ts";
import { bury, type Grave, isStoredLead, LEAD_FIELDS } from "./burial.ts";
import { sameIdentity } from "./identity.ts";
import { skipSources } from "./skipped-sources.ts";
import { eraseStrayOutputs } from "./stray-outputs.ts";
import { subtreeOf } from "./tree.ts";

export interface DeleteOptions {
  /** They go because an ancestor went earlier. */
  isInherited?: boolean;
  /** Those among them that only an age rule chose. */
  resumable?: ReadonlySet<number>;
}

/** Removes the sessions and their descendants in the caller's transaction. `finishErasure` completes the job. */
export async function deleteSessionIdentities(
  db: Db,
  selected: number[],
  options: DeleteOptions = {},
): Promise<number[]> {
  const ids = await subtreeOf(db, selected);
  if (ids.length === 0) return ids;
  const sharedRequests = await sharedRequestKeys(db, ids);
  const heldHints = await selectValues(
    db,
    titleHint.key,
    sql`${titleHint} where ${among(titleHint.holderId, ids)}`,
  );

  await eraseFromIndex(db, ids);
  await eraseStrayOutputs(db, ids);
  await bury(db, await gravesOf(db, ids, options));
  await db.run(sql`insert into ${deletedKey} (tombstone_id, key)
    select ${tombstone.id}, ${recordKey.key} from ${session}
    cross join ${tombstone} on ${sameIdentity(tombstone, session)}
    cross join ${recordKey} on ${recordKey.sessionId} = ${session.id}
    where ${among(session.id, ids)} on conflict do nothing`);
  await skipSources(db, among(ingestSource.sessionId, ids));
  await dropTitleHints(db, ids);
  await db.delete(session).where(among(session.id, ids));

  // Surviving copies now carry the shared tokens, and titles that the deleted files held are gone.
  await sumUsage(db, await creditSharedRequests(db, sharedRequests));
  await retitle(db, heldHints);
  await requireErasure(db);
  return ids;
}

async function retitle(db: Db, droppedHints: string[]): Promise<void> {
  const ids = droppedHints.length > 0 ? await hintedSessions(db, droppedHints) : [];
  if (ids.length === 0) return;
  await addPostings(db, await settleTitles(db, ids));
  await eraseFormerTitles(db, ids);
}

/** Titles that other files hold for these sessions alone. */
async function dropTitleHints(db: Db, ids: number[]): Promise<void> {
  const holders = sql`select 1 from ${recordKey} where ${recordKey.key} = ${titleHint.key}`;
  const keys = sql`select ${recordKey.key} from ${recordKey} where ${among(recordKey.sessionId, ids)}`;
  await db.run(sql`delete from ${titleHint} where ${titleHint.key} in (${keys})
    and not exists (${holders} and not ${among(sql`+${recordKey.sessionId}`, ids)})`);
}

async function gravesOf(db: Db, ids: number[], { isInherited, resumable }: DeleteOptions): Promise<Grave[]> {
  const { id, tool, sourceSessionId, rootSourceId, parentSourceId, parentSessionId } = session;
  const rows = await selectRows(
    db,
    {
      ...{ id, tool, sourceSessionId, rootSourceId, parentSourceId, parentSessionId },
      storedParent: sql<
        string | null
      >`(select p.source_session_id from session p where p.id = ${parentSessionId})`,
      sourcePath: sql<
        string | null
      >`(select s.path from ingest_source s join file_version v on v.id = s.version_id
        where s.session_id = ${id} and v.kind = 'transcript' order by s.rowid desc limit 1)`,
    },
    sql`${session} where ${among(id, ids)}`,
  );
  const leads = await selectRows(
    db,
    { ...LEAD_FIELDS, sessionId: toolCall.sessionId },
    sql`${toolCall} where ${among(toolCall.sessionId, ids)} and ${isStoredLead}`,
  );
  const leadsOf = Map.groupBy(leads, ({ sessionId }) => sessionId);
  const going = new Set<number | null>(ids);
  return rows.map((row) => ({
    ...row,
    parentSourceId: row.storedParent ?? row.parentSourceId,
    withParent: isInherited === true || going.has(row.parentSessionId),
    isResumable: resumable?.has(row.id) === true,
    leads: leadsOf.get(row.id) ?? [],
  }));
}
