import { crc32 } from "node:zlib";
import { type SQL, sql } from "drizzle-orm";
import { block, session } from "../../drizzle/schema.ts";
import { readBlocks, type StoredBlock } from "./blocks.ts";
import { among, selectRows, updateRows } from "./bulk.ts";
import type { Db } from "./connection.ts";
import { refreshPageKeys } from "./index-page-keys.ts";
import { messageAt, offsetsOf } from "./messages.ts";
import { type IndexRow, indexRowsOf, placeOf, rowIdOf, spillRowOf, titleRowOf } from "./search-text.ts";

export type Posting = [rowId: number, body: string];

const ROWS_PER_STATEMENT = 8000;
const TEXT_PER_STATEMENT = 8 << 20;
// Erasing term by term costs about this many times more, byte for byte, than rewriting the index.
const TERM_BY_TERM_COST = 100;

/** A sum, so that blocks can be joined without reading them again. */
export const checksumOf = (rows: IndexRow[]) => rows.reduce((sum, { body }) => sum + crc32(body), 0);

export const postingsOf = (sessionId: number, firstSeq: number, rows: IndexRow[]): Posting[] =>
  rows.map(({ place, body }) => [rowIdOf(sessionId, placeOf(firstSeq, 0) + place), body]);

export const titlePostingOf = (sessionId: number, title: string) =>
  postingsOf(sessionId, 0, [titleRowOf(title)]);

export function storedIndexRows(stored: StoredBlock): IndexRow[] {
  if (stored.kind === "spill") return [spillRowOf(stored.bytes)];
  return offsetsOf(stored).flatMap((start, seq) => {
    const { message } = messageAt(stored, start);
    return message ? indexRowsOf(message, seq) : [];
  });
}

export const addPostings = (db: Db, postings: Posting[]) => send(db, "(rowid, body)", "(?, ?)", postings);

/** FTS5 has no copy of the text, so it must be given exactly what was added. */
export const removePostings = (db: Db, postings: Posting[]) =>
  send(db, "(search_index, rowid, body)", "('delete', ?, ?)", postings);

async function send(db: Db, columns: string, placeholder: string, postings: Posting[]): Promise<void> {
  // FTS5 writes a segment whenever a row id goes down.
  postings.sort(([a], [b]) => a - b);
  for (let start = 0; start < postings.length; start += ROWS_PER_STATEMENT) {
    const group = postings.slice(start, start + ROWS_PER_STATEMENT);
    await db.$client.execute({
      sql: `insert into search_index ${columns} values ${Array(group.length).fill(placeholder).join()}`,
      args: group.flatMap(([rowId, body]) => [BigInt(rowId), body]),
    });
  }
}

const command = (db: Db, name: string) =>
  db.run(sql`insert into search_index (search_index) values (${name})`);

const setSecureDelete = (db: Db, isOn: boolean) =>
  db.run(sql.raw(`insert into search_index (search_index, rank) values ('secure-delete', ${Number(isOn)})`));

/** Takes every term of these sessions out of the index, by the cheapest way that leaves no trace. */
export async function eraseFromIndex(db: Db, sessionIds: number[]): Promise<void> {
  const isErased = among(session.id, sessionIds);
  const [{ erased, total } = { erased: 0, total: 0 }] = await db
    .select({
      erased: sql<number>`total(${session.sizeBytes}) filter (where ${isErased})`,
      total: sql<number>`total(${session.sizeBytes})`,
    })
    .from(session);
  const isLarge = erased * TERM_BY_TERM_COST > total;
  if (erased * 2 > total || !(await removeSessions(db, isErased, isLarge))) {
    await rebuildIndex(db, sql`not ${isErased}`);
  }
}

/** False if the text no longer reads as it did when indexed, as after a change to a reader or to Unicode. */
async function removeSessions(db: Db, where: SQL, isLarge: boolean): Promise<boolean> {
  if (isLarge) await setSecureDelete(db, false);
  let isSame = true;
  await forEachPostingGroup(
    db,
    where,
    (stored, rows) => {
      isSame &&= checksumOf(rows) === stored.indexChecksum;
    },
    async (postings) => {
      if (isSame) await removePostings(db, postings);
    },
  );
  if (isLarge) {
    await command(db, "optimize");
    await setSecureDelete(db, true);
  } else {
    await refreshPageKeys(db);
  }
  return isSame;
}

export async function rebuildIndex(db: Db, where: SQL): Promise<void> {
  await command(db, "delete-all");
  const changed: [id: number, checksum: number][] = [];
  await forEachPostingGroup(
    db,
    where,
    (stored, rows) => {
      const checksum = checksumOf(rows);
      if (checksum !== stored.indexChecksum) changed.push([stored.id, checksum]);
    },
    (postings) => addPostings(db, postings),
  );
  await updateRows(db, block.id, [block.indexChecksum], changed);
}

async function forEachPostingGroup(
  db: Db,
  where: SQL,
  inspect: (stored: StoredBlock, rows: IndexRow[]) => void,
  use: (postings: Posting[]) => Promise<void>,
): Promise<void> {
  const titled = await selectRows(
    db,
    { id: session.id, title: sql<string>`${session.title}` },
    sql`${session} where ${where} and ${session.title} is not null`,
  );
  let postings = titled.flatMap(({ id, title }) => titlePostingOf(id, title));
  let textSize = 0;
  for await (const stored of readBlocks(db, sql`${where} and ${block.messageCount} > 0`)) {
    const rows = storedIndexRows(stored);
    inspect(stored, rows);
    for (const posting of postingsOf(stored.sessionId, stored.firstSeq, rows)) {
      postings.push(posting);
      textSize += posting[1].length;
    }
    if (textSize < TEXT_PER_STATEMENT) continue;
    await use(postings);
    [postings, textSize] = [[], 0];
  }
  await use(postings);
}
