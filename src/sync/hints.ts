import { sql } from "drizzle-orm";
import { session, titleHint } from "../../drizzle/schema.ts";
import { among, tuples } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { hintedSessions } from "../db/titles.ts";
import { deletedKeysAmong } from "../lifecycle/tombstones.ts";

export type Hint = typeof titleHint.$inferSelect;

/** Stores the titles that are not for deleted sessions. Returns the sessions that they are for. */
export async function addHints(db: Db, hints: Hint[]): Promise<number[]> {
  if (hints.length === 0) return [];
  const keys = hints.map(({ key }) => key);
  const deleted = new Set(await deletedKeysAmong(db, keys));
  const rows = hints
    .filter(({ key }) => !deleted.has(key))
    .map(({ key, title, holderId }) => [key, title, holderId]);
  if (rows.length === 0) return [];
  const columns = sql`key, title, holder_id`;
  const { rowsAffected } = await db.run(
    sql`insert into ${titleHint} (${columns}) ${tuples(rows)} except select ${columns} from ${titleHint}`,
  );
  const hinted = await hintedSessions(db, keys);
  // A file that waits for a session is read again and again, mostly with nothing new.
  if (rowsAffected > 0) await db.update(session).set({ hasSecret: null }).where(among(session.id, hinted));
  return hinted;
}
