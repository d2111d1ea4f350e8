import { messageOf } from "../errors.ts";
import type { SyncProgress, SyncReport } from "../shapes.ts";
import type { Report, Status, SyncReason, WatchEvent } from "./events.ts";

export interface SyncHooks {
  run(reason: SyncReason, onProgress: (progress: SyncProgress) => void): Promise<SyncReport>;
  emit(event: WatchEvent): void;
  onFailure(reason: SyncReason, error: unknown): void;
}

/** Runs one sync at a time, and remembers how the last one went. */
export class SyncQueue {
  status: Status = {
    last_sync_at: null,
    in_progress: false,
    last_report: null,
    last_error: null,
    ingested_count: null,
    runs: 0,
  };
  readonly #hooks: SyncHooks;
  #last: Promise<unknown> = Promise.resolve();
  #waiting: Promise<Report> | undefined;

  constructor(hooks: SyncHooks) {
    this.#hooks = hooks;
  }

  /** A running sync may have passed a file already, so everyone who asks meanwhile shares the next one. */
  request(reason: SyncReason): Promise<Report> {
    if (this.#waiting) return this.#waiting;
    this.#waiting = this.#last.then(() => {
      this.#waiting = undefined;
      return this.#run(reason);
    });
    this.#last = this.#waiting.catch(() => {});
    return this.#waiting;
  }

  async #run(reason: SyncReason): Promise<Report> {
    const { run, emit, onFailure } = this.#hooks;
    this.#note({ in_progress: true });
    const finished = { in_progress: false, runs: this.status.runs + 1 };
    try {
      const result = await run(reason, (progress) =>
        emit({ type: "sync_progress", reason, progress, status: this.status }),
      );
      const { scanned, ingested, skipped, issues, failed } = result;
      this.#note({
        ...finished,
        last_sync_at: new Date().toISOString(),
        last_report: `scanned ${scanned}, ingested ${ingested}, skipped ${skipped}, issues ${issues}, failed ${failed}`,
        last_error: null,
        ingested_count: ingested,
      });
      const report = { ...result, issuesByCode: result.issues_by_code };
      emit({ type: "sync", reason, report, status: this.status });
      return report;
    } catch (error) {
      this.#note({ ...finished, last_error: messageOf(error) });
      onFailure(reason, error);
      throw error;
    }
  }

  #note(change: Partial<Status>): void {
    this.status = { ...this.status, ...change };
  }
}
