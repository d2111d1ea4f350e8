// Prepares the jobs that need the archive: files seen before, and files whose first reading bounced.
import { sql } from "drizzle-orm";
import { deletedKey } from "../../drizzle/schema.ts";
import type { Archive } from "../db/connection.ts";
import { identityKey } from "../lifecycle/identity.ts";
import { hasTombstones } from "../lifecycle/tombstones.ts";
import type { Batch } from "./batch.ts";
import { compare, type LastRead } from "./compare.ts";
import type { SourceFile } from "./discover.ts";
import { identify, type Job, lineageOf, type Reading, readParts } from "./parts.ts";
import { loadSessions } from "./session-rows.ts";
import { FILE_START } from "./surveyor.ts";
import { siftCopies } from "./without-copies.ts";

export async function* readKnownFile(
  archive: Archive,
  batch: Batch,
  file: SourceFile,
  { lastRead, hasBounced }: { lastRead: LastRead | undefined; hasBounced: boolean },
): AsyncGenerator<Reading> {
  const header = await identify(file);
  if (!header) return yield { type: "no session", file };
  const identity = lineageOf({ file, header });
  await batch.commitRivals({ file, header, kind: "transcript" });

  const { stored, sifting } = await archive.read(async (db) => {
    const row = (await loadSessions(db, [identity])).get(identityKey(identity));
    const mayHoldCopies = (hasBounced || row?.isPartial) && (await hasTombstones(db));
    return { stored: row, sifting: mayHoldCopies ? await siftCopies(db, file, header) : undefined };
  });
  if (sifting?.renamed.length) await blockRenamedCopies(archive, sifting.renamed);
  if (sifting && !sifting.hasOwnMessages && !stored)
    return yield { type: "passed over", file, status: "skipped_deleted" };

  const job: Job = {
    file,
    header,
    kind: "transcript",
    keep: sifting?.keep,
    origin: { type: "new session" },
    start: FILE_START,
  };
  yield* readParts(
    stored ? { ...job, ...(await archive.read((db) => compare(db, stored.id, job, lastRead))) } : job,
  );
}

/** A fork of this fork would point at the new ids, so they join the tombstone of what they copy. */
async function blockRenamedCopies(
  archive: Archive,
  renamed: [newKey: string, deletedKey: string][],
): Promise<void> {
  await archive.write((db) =>
    db.run(sql`insert into ${deletedKey} (tombstone_id, key)
      select original.tombstone_id, pair.value ->> 0 from json_each(${JSON.stringify(renamed)}) pair
      cross join deleted_key original on original.key = pair.value ->> 1 where true on conflict do nothing`),
  );
}
