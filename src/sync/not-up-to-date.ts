import { sql } from "drizzle-orm";
import { ingestSource } from "../../drizzle/schema.ts";
import { among, selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { andAncestors, subtreeOf } from "../lifecycle/tree.ts";
import { discover } from "./discover.ts";
import { changedFiles } from "./source-records.ts";

/**
 * Those whose age is not known, since a file of theirs or of a descendant's has changed since it was last
 * read. A file last written before `since` does not count.
 */
export async function notUpToDate(db: Db, ids: number[], since = 0): Promise<number[]> {
  const { path, tool, sessionId } = ingestSource;
  const sources = await selectRows(
    db,
    { path, tool, sessionId: sql<number>`${sessionId}` },
    sql`${ingestSource} where ${among(sessionId, await subtreeOf(db, ids))}`,
  );
  const recent = discover(sources).files.filter(({ modifiedAt }) => modifiedAt >= since);
  const changed = new Set((await changedFiles(db, recent)).map((file) => file.path));
  return andAncestors(
    db,
    sources.filter((source) => changed.has(source.path)).map((source) => source.sessionId),
  );
}
