import type { SQL } from "drizzle-orm";
import { ingestSource } from "../../drizzle/schema.ts";
import type { Db } from "../db/connection.ts";

/** Cuts these sources loose from what was deleted. From now on they can be found by path alone. */
export async function skipSources(db: Db, where: SQL): Promise<void> {
  await db
    .update(ingestSource)
    .set({ sessionId: null, versionId: null, status: "skipped_deleted" })
    .where(where);
}
