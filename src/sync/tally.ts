import type { SyncProblem, SyncProgress, SyncReport } from "../shapes.ts";
import type { SourceFile } from "./discover.ts";

const LISTED_PROBLEMS = 100;

/** Counts what a sync does. Side files are stored and can fail, but only transcripts count as scanned. */
export class Tally {
  excluded = 0;
  readonly inherited: number[] = [];
  readonly #ingested = new Set<string>();
  readonly #finished = new Set<string>();
  readonly #problems: SyncProblem[] = [];
  readonly #counts: Record<string, number> = {};
  readonly #total: number;
  readonly #unchanged: number;
  readonly #bytesTotal: number;
  #bytesDone = 0;

  constructor(files: SourceFile[], changed: SourceFile[]) {
    const transcripts = (list: SourceFile[]) => list.filter(({ kind }) => kind === "transcript").length;
    this.#total = transcripts(files);
    this.#unchanged = this.#total - transcripts(changed);
    this.#bytesTotal = changed.reduce((sum, { size }) => sum + size, 0);
  }

  /** `bytes` of the file are now in the archive. */
  noteStored(file: SourceFile, bytes: number): void {
    this.#bytesDone += bytes;
    if (file.kind === "transcript") this.#ingested.add(file.path);
  }

  noteFinished(file: SourceFile): void {
    if (file.kind === "transcript") this.#finished.add(file.path);
  }

  noteProblem(problem: SyncProblem): void {
    this.#counts[problem.code] = (this.#counts[problem.code] ?? 0) + 1;
    if (this.#problems.length < LISTED_PROBLEMS) this.#problems.push(problem);
  }

  progress(): SyncProgress {
    const scanned = this.#unchanged + this.#finished.size;
    const bytes = { bytes_done: Math.min(this.#bytesDone, this.#bytesTotal), bytes_total: this.#bytesTotal };
    return { ...this.#outcomes(scanned), total: this.#total, ...bytes };
  }

  report(): SyncReport {
    const { unreadable_file: _, ...issues } = this.#counts;
    const { scanned, ingested, skipped, failed } = this.#outcomes(this.#total);
    return {
      ...{ scanned, ingested, skipped, issues: Object.values(issues).reduce((sum, count) => sum + count, 0) },
      ...{
        issues_by_code: issues,
        failed,
        problems: this.#problems,
        excluded: this.excluded,
        inherited: this.inherited,
      },
      ...{ archived_by_rule: [], deleted_by_rule: [], erased: true, cancelled: false },
    };
  }

  #outcomes(scanned: number) {
    const [ingested, failed] = [this.#ingested.size, this.#counts.unreadable_file ?? 0];
    return { scanned, ingested, skipped: Math.max(0, scanned - ingested - failed), failed };
  }
}
