import { type SQL, sql } from "drizzle-orm";
import { ingestSource, session, toolCall } from "../../drizzle/schema.ts";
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
  { tool }: SourceFile,
  { sourceSessionId, transcript, spillName }: SideFileOwner,
) {
  const first = async (from: SQL) => (await selectRows(db, OWNER_FIELDS, sql`${from} limit 1`))[0];
  if (transcript) {
    const [source] = await db.select().from(ingestSource).where(sql`${ingestSource.path} = ${transcript}`);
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
  return (
    (await first(sql`${session} where ${hasIdentity(session, [{ tool, sourceSessionId }])}`)) ?? "waiting"
  );
}
