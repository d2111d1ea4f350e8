import type { Archive } from "../db/connection.ts";
import { clearTextGaps } from "../db/erasure.ts";
import { Batch, type Watchers } from "./batch.ts";
import { CLOCK_TICK_MS, type SourceFile } from "./discover.ts";
import { readKnownFile } from "./known-files.ts";
import { readAhead } from "./read-ahead.ts";
import { Screening, type ScreeningOptions } from "./screening.ts";
import { readSideFile } from "./side-files.ts";
import { loadSources, wokenPaths } from "./source-records.ts";
import type { Tally } from "./tally.ts";
import { storeTitleFiles } from "./title-files.ts";

// A file bounces once for holding deleted records, and again only if another deletion overtakes it.
const MAX_ROUNDS = 4;
const LARGE_SYNC_BYTES = 32 << 20;

/** Stores what is new in `changed`. The caller holds the sync lock. */
export async function ingest(
  archive: Archive,
  tally: Tally,
  { files, changed }: { files: SourceFile[]; changed: SourceFile[] },
  options: ScreeningOptions & Watchers,
): Promise<void> {
  await letClocksTick(changed);
  const batch = new Batch(archive, tally, options);
  const screening = new Screening(archive, tally, options);
  // Oldest first, so that an original usually comes before its forks.
  let queue = changed.filter(({ kind }) => kind === "transcript").sort((a, b) => a.createdAt - b.createdAt);
  while (queue.length > 0) {
    for (let round = 0; round < MAX_ROUNDS && queue.length > 0; round++) {
      const admitted = await screening.admit(queue, batch);
      await storeTranscripts(archive, batch, admitted, round > 0);
      queue = await batch.takeBounced(admitted);
    }
    queue = await screening.finish();
  }

  const woken = await archive.read(wokenPaths);
  const isChanged = new Set(changed);
  const due = files.filter((file) => isChanged.has(file) || woken.has(file.path));
  await storeSideFiles(
    archive,
    batch,
    due.filter(({ kind }) => kind === "side"),
  );
  const sessionless = new Set(batch.sessionless.map(({ path }) => path));
  const namers = due.filter(
    (file) =>
      file.kind === "titles" ||
      sessionless.has(file.path) ||
      (file.kind === "transcript" && !isChanged.has(file)),
  );
  await storeTitleFiles(archive, tally, namers, isChanged);
  // It adds a hundredth to this wait, and would double the wait for the next deletion.
  if (tally.progress().bytes_done >= LARGE_SYNC_BYTES) await archive.write(clearTextGaps);
}

/** A second change within one tick of the file system's clock would leave the stamp as it is, so reading waits for the tick. */
async function letClocksTick(files: SourceFile[]): Promise<void> {
  const wait = files.reduce((longest, { settlesAt }) => Math.max(longest, settlesAt - Date.now()), 0);
  if (wait > 0) await new Promise((resolve) => setTimeout(resolve, Math.min(wait, CLOCK_TICK_MS) + 1));
  const now = Date.now();
  for (const file of files) if (file.settlesAt > now) file.stamp = null;
}

async function storeTranscripts(
  archive: Archive,
  batch: Batch,
  files: SourceFile[],
  hasBounced: boolean,
): Promise<void> {
  const records = await archive.read((db) =>
    loadSources(
      db,
      files.map(({ path }) => path),
    ),
  );
  const { known = [], unseen = [] } = Object.groupBy(files, ({ path }) =>
    hasBounced || records.has(path) ? "known" : "unseen",
  );
  for (const file of known) {
    await batch.addFile(file, () =>
      readKnownFile(archive, batch, file, { lastRead: records.get(file.path), hasBounced }),
    );
  }
  for await (const reading of readAhead(unseen)) await batch.add(reading);
}

async function storeSideFiles(archive: Archive, batch: Batch, files: SourceFile[]): Promise<void> {
  if (files.length === 0) return;
  const records = await archive.read((db) =>
    loadSources(
      db,
      files.map(({ path }) => path),
    ),
  );
  for (const file of files)
    await batch.addFile(file, () => readSideFile(archive, batch, file, records.get(file.path)));
  await batch.takeBounced(files);
}
