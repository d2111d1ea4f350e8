// Files that open with another session's records: forks, resumes, and transcripts under a new name.
import { sql } from "drizzle-orm";
import { deletedKey } from "../../drizzle/schema.ts";
import { tuples } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { fingerprint } from "../db/fingerprint.ts";
import { deletedKeysAmong } from "../lifecycle/tombstones.ts";
import { readers } from "../sources/readers.ts";
import type { Header, ReaderState } from "../sources/types.ts";
import { readRecords } from "./chunks.ts";
import type { SourceFile } from "./discover.ts";

type Renaming = [newKey: string, originalKey: string];

export interface Borrowing {
  /** The session that last wrote to the file, if the one that the file is named for never did. */
  writer: string | undefined;
  renamings: Renaming[];
}

/** Reads no further than the first record of a file that opens with its own. */
export async function readBorrowing(file: SourceFile, { sourceSessionId }: Header): Promise<Borrowing> {
  const state: ReaderState = {};
  const renamings: Renaming[] = [];
  let writer: string | undefined;
  let isOwn = false;
  for await (const record of readRecords(file)) {
    const { claims, ids: [id, original] = [], isForked } = readers[file.tool].read(record, state);
    if (id && original && isForked) renamings.push([fingerprint(id), fingerprint(original)]);
    isOwn ||= claims === sourceSessionId;
    if (id && !isForked && !writer && (claims ?? sourceSessionId) === sourceSessionId) break;
    if (id) writer = claims ?? sourceSessionId;
  }
  return { writer: isOwn ? undefined : writer, renamings };
}

/** A fork of a fork points at the new ids, so those join the tombstone of what they copy, however long the chain. */
export async function blockRenamedCopies(db: Db, renamings: Renaming[]): Promise<void> {
  const blocked = new Set(
    await deletedKeysAmong(
      db,
      renamings.map(([, original]) => original),
    ),
  );
  const { due, later = [] } = Object.groupBy(renamings, ([, original]) =>
    blocked.has(original) ? "due" : "later",
  );
  if (!due) return;
  await db.run(sql`insert into ${deletedKey} (tombstone_id, key)
    select original.tombstone_id, c0 from (${tuples(due)})
    cross join deleted_key original on original.key = c1 where true on conflict do nothing`);
  await blockRenamedCopies(db, later);
}
