import { type Archive, pragma } from "../db/connection.ts";
import { finishErasure } from "../db/erasure.ts";
import { lock, tryLock } from "../db/lock.ts";
import { listRules } from "../lifecycle/rule-matching.ts";
import type { SyncReport } from "../shapes.ts";
import type { Watchers } from "./batch.ts";
import { discover, type SourceFile } from "./discover.ts";
import { enforceRules } from "./enforce-rules.ts";
import type { Root } from "./roots.ts";
import type { Provisional } from "./screening.ts";
import { changedFiles } from "./source-records.ts";
import { Tally } from "./tally.ts";

export interface SyncOptions extends Watchers {
  roots: Root[];
  /** Set for the sync that comes before another command. It lets no rule delete what is stored. */
  before?: "reading" | "changing" | undefined;
  provisional?: Provisional | undefined;
  /** Called when another sync is running. One before reading then gives way; the others wait. */
  onBusy?: () => void;
}

// Long enough for a watcher to store a few new lines.
const BRIEF_WAIT_MS = 200;

/** Brings the archive up to date. With nothing new, it waits for no lock and loads none of the readers. */
export async function sync(archive: Archive, options: SyncOptions): Promise<SyncReport> {
  const { files, problems } = discover(options.roots);
  const changed = await archive.read((db) => changedFiles(db, files));
  const tally = new Tally(files, changed);
  for (const problem of problems) tally.noteProblem(problem);

  const isComplete = changed.length === 0 || (await storeChanges(archive, tally, files, options));
  const report = { ...tally.report(), cancelled: !isComplete };
  // After a partial sync, an age rule would judge sessions without their newest records.
  if (isComplete && (!options.before || report.ingested > 0)) {
    Object.assign(report, await enforceRules(archive, !options.before));
  }
  if (report.inherited.length + report.deleted_by_rule.length > 0)
    report.erased = await finishErasure(archive);
  return report;
}

async function prepareForBulk(archive: Archive): Promise<void> {
  await archive.outsideTransaction(async (db) => {
    // Room for a whole commit, or index pages are written out again and again before it ends.
    await pragma(db, "cache_size = -16000");
    // Each checkpoint waits for the disk twice.
    await pragma(db, "wal_autocheckpoint = 49152");
    // A watcher never exits, so its WAL has to shrink again by itself.
    await pragma(db, `journal_size_limit = ${4 << 20}`);
  });
}

async function storeChanges(
  archive: Archive,
  tally: Tally,
  files: SourceFile[],
  options: SyncOptions,
): Promise<boolean> {
  let release = await tryLock(archive.path, BRIEF_WAIT_MS);
  if (!release) {
    options.onBusy?.();
    if (options.before === "reading") return false;
    release = await lock(archive.path);
  }
  try {
    // Asked again under the lock, since another sync may have done the work.
    const { changed, rules } = await archive.read(async (db) => ({
      changed: await changedFiles(db, files),
      rules: await listRules(db),
    }));
    const { ingest } = await import("./ingest.ts");
    await prepareForBulk(archive);
    await ingest(archive, tally, { files, changed }, { ...options, rules, mayDeleteByRule: !options.before });
    return true;
  } catch (error) {
    if (options.signal?.aborted && error === options.signal.reason) return false;
    throw error;
  } finally {
    release();
  }
}
