// Prepares the jobs that need the archive: files seen before, and files whose first reading bounced.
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
