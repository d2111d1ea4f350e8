import { sql } from "drizzle-orm";
import { block, fileRef, session, tombstone } from "../../drizzle/schema.ts";
import { selectRows } from "../db/bulk.ts";
import type { Archive } from "../db/connection.ts";
import { freelistBytes, sizeOnDisk } from "../db/maintenance.ts";
import type { ArchiveInfo } from "../shapes.ts";

/** Raw counts: subagents and archived sessions are included. */
export function readInfo(archive: Archive): Promise<ArchiveInfo> {
  return archive.read(async (db) => {
    const fields = {
      schema_version: sql<number>`(select count(*) from __drizzle_migrations)`,
      sessions: sql<number>`count(*)`,
      messages: sql<number>`total(${session.messageCount})`,
      tool_calls: sql<number>`total(${session.toolCallCount})`,
      file_refs: sql<number>`(select count(*) from ${fileRef})`,
      tombstones: sql<number>`(select count(*) from ${tombstone} where not ${tombstone.isLifted})`,
      source_bytes: sql<number>`total(${session.sizeBytes})`,
      compressed_bytes: sql<number>`(select total(length(${block.data})) from ${block})`,
    };
    const [counts] = await selectRows(db, fields, sql`${session}`);
    const freelist_bytes = await freelistBytes(db);
    return {
      path: archive.path,
      size_bytes: sizeOnDisk(archive),
      ...(counts as NonNullable<typeof counts>),
      freelist_bytes,
    };
  });
}
