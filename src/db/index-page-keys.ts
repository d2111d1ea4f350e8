// FTS5 finds a page by a prefix of the term that the page started with. Its secure delete removes the
// term and keeps that prefix, which can be the whole word. The formats are those in SQLite's fts5_index.c.
import { sql } from "drizzle-orm";
import type { Db } from "./connection.ts";

/** Replaces each page key that no longer occurs in its page by the page's present first term. */
export async function refreshPageKeys(db: Db): Promise<void> {
  // FTS5 applies deletions when it next writes a segment.
  await db.run(sql`insert into search_index (search_index) values ('flush')`);
  const { rows } = await db.run(sql`
    select segid, pgno, block from search_index_idx
    left join search_index_data on id = (segid << 37) + (pgno >> 1)
    where length(term) > 0 and ifnull(instr(block, term), 0) = 0`);
  for (const row of rows) {
    // A merge in progress drops the pages that it has read, and keeps their keys too.
    const term = row[2] === null ? undefined : firstTermOf(Buffer.from(row[2] as ArrayBuffer));
    const key = sql`segid = ${row[0]} and pgno = ${row[1]}`;
    await db.run(
      term
        ? sql`update search_index_idx set term = ${term} where ${key}`
        : sql`delete from search_index_idx where ${key}`,
    );
  }
}

function firstTermOf(page: Buffer): Buffer | undefined {
  const footer = page.readUInt16BE(2);
  if (footer >= page.length) return undefined;
  const { value: length, next: start } = readVarint(page, readVarint(page, footer).value);
  return page.subarray(start, start + length);
}

function readVarint(bytes: Buffer, at: number): { value: number; next: number } {
  let value = 0;
  for (let next = at; ; ) {
    const byte = bytes.readUInt8(next++);
    value = value * 128 + (byte & 0x7f);
    if (byte < 0x80) return { value, next };
  }
}
