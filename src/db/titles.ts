import { sql } from "drizzle-orm";
import { recordKey, session, titleHint } from "../../drizzle/schema.ts";
import { among, selectRows, selectValues, updateRows } from "./bulk.ts";
import type { Db } from "./connection.ts";
import { type Posting, removeTitlePostings, titlePostingOf } from "./search-index.ts";

/** The sessions that title hints with these keys are for. */
export function hintedSessions(db: Db, keys: string[]): Promise<number[]> {
  return selectValues(db, recordKey.sessionId, sql`${recordKey} where ${among(recordKey.key, keys)}`);
}

/** Every title that is kept for a session, shown or not, as `owner` and `text`. Some are in no stored file. */
export const keptTitles = sql`(select id as owner, title as text from session where title is not null
  union select record_key.session_id, title_hint.title from title_hint
  cross join record_key indexed by record_key_key on record_key.key = title_hint.key where title_hint.holder_id is null)`;

/** Gives each session its best title. Returns what the caller must add to the search index. */
export async function settleTitles(db: Db, sessionIds: Iterable<number>): Promise<Posting[]> {
  const ids = [...sessionIds];
  // Hints are few, so they drive the join. The hint from the latest file wins.
  const hints = await selectRows(
    db,
    { id: recordKey.sessionId, title: titleHint.title },
    sql`${titleHint} cross join ${recordKey} indexed by record_key_key on ${recordKey.key} = ${titleHint.key}
      left join ${session} on ${session.id} = ${titleHint.holderId}
      where ${among(sql`+${recordKey.sessionId}`, ids)} order by ${session.startedAt}, ${titleHint.title}`,
  );
  const hintFor = new Map(hints.map(({ id, title }) => [id, title]));
  const { id, title, customTitle, aiTitle, description } = session;
  const rows = await selectRows(
    db,
    { id, title, customTitle, aiTitle, description },
    sql`${session} where ${among(id, ids)}`,
  );
  const changes = rows
    .map((row) => ({
      ...row,
      best: row.customTitle ?? row.aiTitle ?? hintFor.get(row.id) ?? row.description,
    }))
    .filter((row) => row.best !== row.title);
  if (changes.length === 0) return [];

  await updateRows(
    db,
    id,
    [title, session.hasSecret],
    changes.map((row) => [row.id, row.best, null]),
  );
  await removeTitlePostings(
    db,
    changes.filter((row) => row.title !== null).map((row) => row.id),
  );
  return changes.flatMap((row) => (row.best === null ? [] : titlePostingOf(row.id, row.best)));
}
