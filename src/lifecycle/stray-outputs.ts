// A saved output that was read before the subagent that made the call is stored with the root.
import { sql } from "drizzle-orm";
import { block, fileVersion, ingestSource, session } from "../../drizzle/schema.ts";
import { among, selectRows, selectValues, valuesOf } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { eraseSpillRows } from "../db/search-index.ts";
import { skipSources } from "./skipped-sources.ts";

/** The stored files, in a root that stays, that only calls of these subagents name. */
export function strayOutputsOf(db: Db, ids: number[]): Promise<number[]> {
  const going = valuesOf(ids);
  const isNamedBy = (sessionId: string) =>
    sql.raw(
      `exists (select 1 from tool_call where session_id = ${sessionId} and
      ('tool-results/' || spill_name = output.name or instr(output.name, 'tool-results/' || call_id || '.') = 1))`,
    );
  return selectValues(
    db,
    sql<number>`distinct output.id`,
    sql`session child cross join session root on root.source_session_id = child.root_source_id and root.tool = child.tool
      cross join file_version output on output.session_id = root.id
      where child.id in ${going} and +root.id not in ${going} and output.kind = 'spill'
        and ${isNamedBy("child.id")} and not ${isNamedBy("root.id")}`,
  );
}

export async function eraseStrayOutputs(db: Db, ids: number[]): Promise<void> {
  const versionIds = await strayOutputsOf(db, ids);
  if (versionIds.length === 0) return;
  const isStray = among(block.versionId, versionIds);
  const { sessionId, firstSeq, messageCount, size } = block;
  const blocks = await selectRows(db, { sessionId, firstSeq, messageCount }, sql`${block} where ${isStray}`);
  await eraseSpillRows(
    db,
    blocks.filter((one) => one.messageCount > 0),
  );
  await db.run(sql`update ${session} set has_secret = null,
    size_bytes = size_bytes - (select total(${size}) from ${block} where ${sessionId} = ${session.id} and ${isStray})
    where ${among(
      session.id,
      blocks.map((one) => one.sessionId),
    )}`);
  await db.delete(block).where(isStray);
  await db.delete(fileVersion).where(among(fileVersion.id, versionIds));
  await skipSources(db, among(ingestSource.versionId, versionIds));
}
