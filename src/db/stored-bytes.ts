import { type SQL, sql } from "drizzle-orm";
import { block, fileVersion, session } from "../../drizzle/schema.ts";
import { type BlockInfo, findBlocks, loadBlocks } from "./blocks.ts";
import type { Db } from "./connection.ts";
import { findVersions, tailOf } from "./versions.ts";

export interface StoredBytes {
  sessionId: number;
  versionId: number;
  bytes: Buffer;
  /** Absent for a half-written last line. */
  block?: BlockInfo;
}

/** Every stored byte of the sessions in `scope`: all versions, side files and half-written lines. */
export async function* readStoredBytes(
  db: Db,
  scope: SQL,
  isSettled: (sessionId: number) => boolean = () => false,
): AsyncGenerator<StoredBytes> {
  const inScope = sql`(select ${session.id} from ${session} where ${scope})`;
  const blocks = await findBlocks(db, sql`${block.sessionId} in ${inScope}`);
  blocks.sort((a, b) => a.versionId - b.versionId || a.offset - b.offset);
  for await (const stored of loadBlocks(db, blocks, ({ sessionId }) => isSettled(sessionId))) {
    yield { sessionId: stored.sessionId, versionId: stored.versionId, bytes: stored.bytes, block: stored };
  }
  const withTails = await findVersions(
    db,
    sql`${fileVersion.tail} is not null and ${fileVersion.sessionId} in ${inScope}`,
  );
  for (const version of withTails)
    yield { sessionId: version.sessionId, versionId: version.id, bytes: tailOf(version) };
}
