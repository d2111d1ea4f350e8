import { type SQL, sql } from "drizzle-orm";
import { session, tombstone, toolCall } from "../../drizzle/schema.ts";
import { selectRows } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import { namedFingerprint } from "../db/fingerprint.ts";
import { hasIdentity } from "../lifecycle/identity.ts";
import { deletedAmong, deletedKeysAmong } from "../lifecycle/tombstones.ts";
import { readers } from "../sources/readers.ts";
import type { SideFileOwner } from "../sources/types.ts";
import type { Batch } from "./batch.ts";
import { compare, type LastRead } from "./compare.ts";
import type { SourceFile } from "./discover.ts";
import { type Reading, readParts } from "./parts.ts";
import { loadSources } from "./source-records.ts";

// An agent saves an output just before it writes the record that names it.
const NAMING_DELAY_MS = 10 * 60_000;

const OWNER_FIELDS = { id: session.id, sourceSessionId: session.sourceSessionId };

/** A side file is stored with the session it belongs to, and so goes with it. */
export async function* readSideFile(
  archive: Archive,
  batch: Batch,
  file: SourceFile,
  lastRead: LastRead | undefined,
): AsyncGenerator<Reading> {
  const reader = readers[file.tool];
  const claim = reader.sideFileOwner?.(file.path);
  const owner = claim ? await archive.read((db) => findOwner(db, file, claim)) : "waiting";
  if (typeof owner === "string") return yield { type: "passed over", file, status: owner };
  const job = {
    file,
    header: { sourceSessionId: owner.sourceSessionId, isSubagent: false },
    kind: claim?.spillName ? ("spill" as const) : ("side" as const),
  };
  await batch.commitRivals(job);
  yield* readParts({ ...job, ...(await archive.read((db) => compare(db, owner.id, job, lastRead))) });
}

async function findOwner(
  db: Db,
  file: SourceFile,
  { sourceSessionId, transcript, spillName }: SideFileOwner,
) {
  const { tool } = file;
  const first = async (from: SQL) => (await selectRows(db, OWNER_FIELDS, sql`${from} limit 1`))[0];
  if (transcript) {
    const source = (await loadSources(db, [transcript])).get(transcript);
    if (source?.status === "skipped_deleted") return "skipped_deleted";
    if (source?.sessionId)
      return (await first(sql`${session} where ${session.id} = ${source.sessionId}`)) ?? "waiting";
  }
  if (spillName) {
    const isCall = sql`(${toolCall.spillName} = ${spillName} or ${toolCall.callId} = ${spillName.replace(/\.\w+$/, "")})`;
    const caller = await first(sql`${session} cross join ${toolCall} on ${toolCall.sessionId} = ${session.id}
      where (${session.sourceSessionId} = ${sourceSessionId} or ${session.rootSourceId} = ${sourceSessionId}) and ${isCall}
      order by ${session.isSubagent}`);
    if (caller) return caller;
    if ((await deletedKeysAmong(db, [namedFingerprint(sourceSessionId, spillName)])).length > 0)
      return "skipped_deleted";
  }
  if ((await deletedAmong(db, tool, [sourceSessionId])).size > 0) return "skipped_deleted";
  if (spillName && (await mayBeAnothers(db, file, sourceSessionId))) return "waiting";
  return (
    (await first(sql`${session} where ${hasIdentity(session, [{ tool, sourceSessionId }])}`)) ?? "waiting"
  );
}

/**
 * Whether an output that no stored call names may belong to deleted records, or to a running subagent,
 * which it would outlive if it were stored with the root. A recent one is looked at again by the next sync.
 */
async function mayBeAnothers(db: Db, file: SourceFile, root: string): Promise<boolean> {
  const isRecent = Date.now() - file.settlesAt < NAMING_DELAY_MS;
  const isSubagent = sql`${session.rootSourceId} = ${root}`;
  const family = sql`(select ${root} union all select ${session.sourceSessionId} from ${session} where ${isSubagent})`;
  const { rows } = await db.run(sql`
    select 1 from ${tombstone} where ${tombstone.parentSourceId} in ${family} and not ${tombstone.isLifted}
    union all select 1 from ${session} where ${session.sourceSessionId} = ${root} and ${session.isPartial}
    union all select 1 from ${session} cross join ${toolCall} on ${toolCall.sessionId} = ${session.id}
    where ${isRecent} and ${isSubagent} and ${toolCall.resultSeq} is null limit 1`);
  if (rows.length > 0 && isRecent) file.stamp = null;
  return rows.length > 0;
}
