// Keeps out the files of deleted sessions, of their descendants, and of sessions that a rule excludes.
import type { Archive, Db } from "../db/connection.ts";
import { addDeletedKeys, findTombstones, type Grave, isLead, type Lead } from "../lifecycle/burial.ts";
import { identityKey } from "../lifecycle/identity.ts";
import { findRefused, inheritDeletedSessionTombstone, type Lineage } from "../lifecycle/inheritance.ts";
import type { Terms } from "../lifecycle/rule-matching.ts";
import { deletedAmong, deletedKeysAmong, hasTombstones } from "../lifecycle/tombstones.ts";
import type { UnstoredSession } from "../shapes.ts";
import type { Header } from "../sources/types.ts";
import type { Batch } from "./batch.ts";
import { blockRenamedCopies, readBorrowing } from "./borrowed.ts";
import type { SourceFile } from "./discover.ts";
import { findExcluded } from "./exclusion.ts";
import { identify, lineageOf } from "./parts.ts";
import { reopenResumed } from "./resumed.ts";
import { scanFile } from "./scan.ts";
import { loadSessions } from "./session-rows.ts";
import { loadSources, recordOf, saveSources } from "./source-records.ts";
import type { Tally } from "./tally.ts";

export interface Arrival extends Lineage {
  file: SourceFile;
  header: Header;
}

/** A refused file, and the fingerprints of its records. */
interface Refusal {
  arrival: Arrival;
  keys: string[];
}

export interface ScreeningOptions {
  rules: Terms[];
  /** Only an explicit sync lets a rule delete what is stored. */
  mayDeleteByRule: boolean;
  provisional?: Provisional | undefined;
}

/** Before a dry run or a change of rules, what a rule excludes is only held back, without a tombstone. */
export interface Provisional {
  /** A delete rule that is about to be added. Storing its matches first would defeat it. */
  proposed?: Terms | undefined;
  onHeldBack?: (session: UnstoredSession) => void;
}

export class Screening {
  readonly #archive: Archive;
  readonly #tally: Tally;
  readonly #options: ScreeningOptions;
  readonly #deferred: Refusal[] = [];

  constructor(archive: Archive, tally: Tally, options: ScreeningOptions) {
    [this.#archive, this.#tally, this.#options] = [archive, tally, options];
  }

  /** The files that may be stored. */
  async admit(files: SourceFile[], batch: Batch): Promise<SourceFile[]> {
    const { mayDeleteByRule, provisional } = this.#options;
    const rules = this.#options.rules.concat(provisional?.proposed ?? []);
    const hasDeleteRules = rules.some(({ action }) => action === "delete");
    if (!hasDeleteRules && !(await this.#archive.read(hasTombstones))) return files;

    const arrivals = await identifyAll(files, batch);
    const waiting = new Set(arrivals);
    await reopenResumed(this.#archive, arrivals);
    await this.#refuseDeleted(waiting);
    await this.#traceBorrowed(waiting);
    if (hasDeleteRules) {
      const excluded = await this.#archive.read((db) => findExcluded(db, rules, [...waiting]));
      for (const { arrival, summary } of excluded) {
        waiting.delete(arrival);
        provisional?.onHeldBack?.(summary);
      }
      const final = excluded.filter(
        ({ hasStoredChildren }) => !provisional && (mayDeleteByRule || !hasStoredChildren),
      );
      this.#tally.excluded += final.length;
      await this.#refuse(
        final.map(({ arrival, isResumable }) => ({ arrival, isResumable, withParent: false })),
      );
      await this.#refuseDeleted(waiting);
      // One that is held back for an explicit sync holds its new descendants back too.
      const held = excluded.map(({ arrival }) => arrival);
      for (const child of await this.#archive.read((db) => findRefused(db, [...waiting], held)))
        waiting.delete(child);
    }
    return [...waiting].map(({ file }) => file);
  }

  /**
   * Blocks the records of refused files that were seen for the first time. This waits until the other
   * files are stored, or a deleted fork would cut its records out of an original that arrived with it.
   */
  async finish(): Promise<void> {
    const refusals = this.#deferred.splice(0);
    if (refusals.length > 0) await this.#archive.write((db) => recordRefusals(db, refusals));
  }

  /** Repeats, because a refused file's calls can name further children. */
  async #refuseDeleted(waiting: Set<Arrival>): Promise<void> {
    for (;;) {
      const refused = [...(await this.#archive.read((db) => findRefused(db, [...waiting])))];
      if (refused.length === 0) return;
      for (const arrival of refused) waiting.delete(arrival);
      await this.#refuse(
        refused.map((arrival) => ({ arrival, isResumable: false, withParent: true })),
        true,
      );
    }
  }

  /** Refuses deleted transcripts under a new name, and follows deleted records through forks before any is stored. */
  async #traceBorrowed(waiting: Set<Arrival>): Promise<void> {
    const stored = await this.#archive.read((db) => loadSessions(db, [...waiting]));
    const borrowings = [];
    for (const arrival of waiting) {
      const row = stored.get(identityKey(arrival));
      if (row && !row.isPartial) continue;
      // A file that cannot be read is reported when it is stored.
      const borrowing = await readBorrowing(arrival.file, arrival.header).catch(() => undefined);
      if (!borrowing) continue;
      borrowings.push(borrowing);
      const { writer } = borrowing;
      if (row || !writer) continue;
      if ((await this.#archive.read((db) => deletedAmong(db, arrival.tool, [writer]))).size === 0) continue;
      waiting.delete(arrival);
      this.#tally.noteFinished(arrival.file);
      const refusal = {
        ...(await fingerprintsOf(arrival)),
        arrival: { ...arrival, sourceSessionId: writer },
      };
      await this.#archive.write((db) => recordRefusals(db, [refusal]));
    }
    const renamings = borrowings.flatMap((one) => one.renamings);
    if (renamings.length > 0) await this.#archive.write((db) => blockRenamedCopies(db, renamings));
  }

  async #refuse(
    list: ({ arrival: Arrival } & Pick<Grave, "isResumable" | "withParent">)[],
    recheck = false,
  ): Promise<void> {
    if (list.length === 0) return;
    const read: (Refusal & { grave: Grave & Lineage })[] = [];
    for (const { arrival, ...terms } of list) {
      const { keys, leads } = await fingerprintsOf(arrival);
      const { rootSourceId = null, parentSourceId = null, file } = arrival;
      const grave = { ...arrival, ...terms, rootSourceId, parentSourceId, sourcePath: file.path, leads };
      read.push({ arrival, keys, grave });
      this.#tally.noteFinished(file);
    }
    await this.#archive.write(async (db) => {
      // A lift may have come in while the files were being read.
      const still = recheck
        ? await findRefused(
            db,
            list.map(({ arrival }) => arrival),
          )
        : undefined;
      const refusals = read.filter(({ arrival }) => still?.has(arrival) ?? true);
      const wasSeen = await seenBefore(db, refusals);
      for (const id of await inheritDeletedSessionTombstone(
        db,
        refusals.map(({ grave }) => grave),
      ))
        this.#tally.inherited.push(id);
      const { known = [], unseen = [] } = Object.groupBy(refusals, (one) =>
        wasSeen(one) ? "known" : "unseen",
      );
      await recordRefusals(db, known);
      for (const refusal of unseen) this.#deferred.push(refusal);
    });
  }
}

/** Whether this archive has refused a session's file before, here or where it lay before a move. */
async function seenBefore(db: Db, refusals: Refusal[]): Promise<(refusal: Refusal) => boolean> {
  const tombstones = await findTombstones(
    db,
    refusals.map(({ arrival }) => arrival),
  );
  const pathsOf = ({ arrival }: Refusal) =>
    [arrival.file.path, tombstones.get(identityKey(arrival))?.sourcePath ?? []].flat();
  const sources = await loadSources(db, refusals.flatMap(pathsOf));
  return (refusal) => pathsOf(refusal).some((path) => sources.get(path)?.status === "skipped_deleted");
}

/** A file that is no session yet is done with, so that it cannot become one behind the rules' back. */
async function identifyAll(files: SourceFile[], batch: Batch): Promise<Arrival[]> {
  const arrivals: Arrival[] = [];
  for (const file of files) {
    await batch.addFile(file, async function* () {
      const header = await identify(file);
      if (header) arrivals.push({ ...lineageOf({ file, header }), file, header });
      else yield { type: "no session", file };
    });
  }
  return arrivals;
}

async function fingerprintsOf({ file, header }: Arrival): Promise<{ keys: string[]; leads: Lead[] }> {
  const [keys, leads]: [string[][], Lead[][]] = [[], []];
  try {
    for await (const block of scanFile(file, header)) {
      keys.push(block.keys);
      leads.push(block.calls.filter(isLead));
    }
  } catch {
    // It stays refused by its identity, and the next sync tries the rest again.
    file.stamp = null;
  }
  return { keys: keys.flat(), leads: leads.flat() };
}

async function recordRefusals(db: Db, refusals: Refusal[]): Promise<void> {
  const tombstones = await findTombstones(
    db,
    refusals.map(({ arrival }) => arrival),
  );
  // Copies of what another tombstone blocks stay that one's alone, or lifting this one would bring them back.
  const blocked = new Set(
    await deletedKeysAmong(
      db,
      refusals.flatMap(({ keys }) => keys),
    ),
  );
  const standing = refusals.flatMap(({ arrival, keys }) => {
    const grave = tombstones.get(identityKey(arrival));
    const own = keys.filter((key) => !blocked.has(key));
    return grave?.isMarked ? { tombstoneId: grave.id, keys: own, file: arrival.file } : [];
  });
  await addDeletedKeys(db, standing);
  await saveSources(
    db,
    standing.map(({ file }) => recordOf(file, "skipped_deleted")),
  );
}
