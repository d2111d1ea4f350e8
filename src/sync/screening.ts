// Keeps out the files of deleted sessions, of their descendants, and of sessions that a rule excludes.
import type { Archive } from "../db/connection.ts";
import type { Grave } from "../lifecycle/burial.ts";
import { identityKey } from "../lifecycle/identity.ts";
import { findRefused, inheritDeletedSessionTombstone, type Lineage } from "../lifecycle/inheritance.ts";
import type { Terms } from "../lifecycle/rule-matching.ts";
import { deletedAmong, hasTombstones } from "../lifecycle/tombstones.ts";
import type { Header } from "../sources/types.ts";
import type { Batch } from "./batch.ts";
import { blockRenamedCopies, readBorrowing } from "./borrowed.ts";
import type { SourceFile } from "./discover.ts";
import { draftSessions } from "./drafts.ts";
import { type Exclusion, findExcluded, findHeldBack, type HeldBack } from "./exclusion.ts";
import { identify, lineageOf } from "./parts.ts";
import { fingerprintsOf, type Refusal, recordRefusals, seenBefore } from "./refusals.ts";
import { reopenResumed } from "./resumed.ts";
import { loadSessions } from "./session-rows.ts";
import type { Tally } from "./tally.ts";

export interface Arrival extends Lineage {
  file: SourceFile;
  header: Header;
}

export interface ScreeningOptions {
  rules: Terms[];
  /** Only an explicit sync lets a rule delete what is stored. */
  mayDeleteByRule: boolean;
  provisional?: Provisional | undefined;
}

/** Before a dry run or a change of rules, what a rule excludes is only held back, without a tombstone. */
export interface Provisional {
  /** The command is a dry run that changes no rule. */
  isDryRun?: boolean;
  /** A delete rule that is about to be added. Storing its matches first would defeat it. */
  proposed?: Terms | undefined;
  onHeldBack?: (held: HeldBack) => void;
}

export class Screening {
  readonly #archive: Archive;
  readonly #tally: Tally;
  readonly #options: ScreeningOptions;
  readonly #deferred: (Refusal & Pick<Grave, "isResumable">)[] = [];
  readonly #postponed: SourceFile[] = [];

  constructor(archive: Archive, tally: Tally, options: ScreeningOptions) {
    [this.#archive, this.#tally, this.#options] = [archive, tally, options];
  }

  /** The files that may be stored now. */
  async admit(files: SourceFile[], batch: Batch): Promise<SourceFile[]> {
    const rules = this.#options.rules.concat(this.#options.provisional?.proposed ?? []);
    const hasDeleteRules = rules.some(({ action }) => action === "delete");
    if (!hasDeleteRules && !(await this.#archive.read(hasTombstones))) return files;

    const arrivals = await identifyAll(files, batch);
    const waiting = new Set(arrivals);
    await reopenResumed(this.#archive, arrivals);
    await this.#refuseDeleted(waiting);
    await this.#traceBorrowed(waiting);
    if (hasDeleteRules) await this.#exclude(waiting, rules);
    const unblocked = this.#deferred.filter(({ isResumable }) => !isResumable);
    for (const { file } of takeForks(waiting, unblocked)) this.#postponed.push(file);
    return [...waiting].map(({ file }) => file);
  }

  /**
   * Blocks the records of refused files that were seen for the first time. This waits until the other
   * files are stored, or a deleted fork would cut its records out of an original that arrived with it.
   * Returns the forks of the refused files, which in turn had to wait for this.
   */
  async finish(): Promise<SourceFile[]> {
    const refusals = this.#deferred.splice(0);
    if (refusals.length > 0) await this.#archive.write((db) => recordRefusals(db, refusals));
    return this.#postponed.splice(0);
  }

  async #exclude(waiting: Set<Arrival>, rules: Terms[]): Promise<void> {
    const { rules: standing, mayDeleteByRule, provisional } = this.#options;
    const excluded = await this.#archive.read(async (db) => {
      const drafts = await draftSessions(db, rules, [...waiting]);
      if (provisional?.proposed)
        provisional.onHeldBack?.(await findHeldBack(db, standing, provisional.proposed, drafts));
      return findExcluded(db, rules, drafts, [...waiting]);
    });
    for (const { arrival } of excluded) waiting.delete(arrival);
    // A dry run has to see the forks that the real run would, and those wait for their origin's tombstone.
    const origins = new Set([...waiting].map(originOf));
    const mayBury = ({ arrival, isResumable }: Exclusion) =>
      !provisional || (provisional.isDryRun && !isResumable && origins.has(identityKey(arrival)));
    const { final = [], held = [] } = Object.groupBy(excluded, (one) =>
      mayBury(one) && !one.isUndecided && (mayDeleteByRule || !one.hasStoredChildren) ? "final" : "held",
    );
    this.#tally.excluded += final.length;
    await this.#refuse(
      final.map(({ arrival, isResumable }) => ({ arrival, isResumable, withParent: false })),
    );
    await this.#refuseDeleted(waiting);
    // One that is held back for a later sync holds its new descendants and its forks back too.
    const assumed = excluded.map(({ arrival }) => arrival);
    for (const child of await this.#archive.read((db) => findRefused(db, [...waiting], assumed)))
      waiting.delete(child);
    takeForks(
      waiting,
      held.filter(({ isResumable }) => !isResumable),
    );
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
      for (const { grave, ...refusal } of unseen)
        this.#deferred.push({ ...refusal, isResumable: grave.isResumable });
    });
  }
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

const originOf = ({ tool, header: { forkedFrom } }: Arrival) =>
  forkedFrom && identityKey({ tool, sourceSessionId: forkedFrom });

/** Takes the forks of these sessions, and their forks, out of `waiting`. */
function takeForks(waiting: Set<Arrival>, origins: { arrival: Arrival }[]): Arrival[] {
  const forksOf = Map.groupBy(waiting, originOf);
  const line = new Set(origins.map(({ arrival }) => arrival));
  // A set's iterator also visits what is added on the way.
  for (const origin of line) for (const fork of forksOf.get(identityKey(origin)) ?? []) line.add(fork);
  return [...line].filter((arrival) => waiting.delete(arrival));
}
