import { setTimeout as sleep } from "node:timers/promises";
import type { Archive } from "../db/connection.ts";
import { DecantError, messageOf } from "../errors.ts";
import type { SyncProgress, SyncReport } from "../shapes.ts";
import type { Root } from "../sync/roots.ts";
import { ArchiveMonitor, ArchiveReplaced } from "../watch/archive-monitor.ts";
import type { SyncReason, Update, WatchEvent } from "../watch/events.ts";
import { SyncQueue } from "../watch/sync-queue.ts";
import { startWatching, type WatchOptions } from "../watch/watcher.ts";
import type { ArgsOf, ResultOf, WriteName } from "./jobs.ts";
import { type Task, Thread } from "./thread.ts";

const LOOK_MS = 500;
const ERASURE_WAIT_MS = 100;
// Every write is a transaction, so one that takes longer than this is safely cut off.
const STOP_WAIT_MS = 5000;
const EXTERNAL: Update = { reason: "external" };

/** Nothing more can be done with the archive after an error with such a code. */
export const isFinal = (code: string) => code === "schema_too_new" || code === "archive_replaced";

function codeOf(error: unknown): string {
  if (error instanceof ArchiveReplaced) return "archive_replaced";
  return error instanceof DecantError ? error.code : "internal_error";
}

/** What `watch` and `serve` share: it keeps an archive up to date, makes every write, and announces what happens. */
export class Service {
  readonly archive: Archive;
  readonly syncs: SyncQueue;
  readonly #roots: Root[];
  readonly #monitor: ArchiveMonitor;
  // One thread for syncs and changes: a change then gets its turn between a sync's commits, with no lock to race for.
  readonly #writer: Thread;
  readonly #listeners = new Set<(event: WatchEvent) => void>();
  #stopWatching = () => {};
  #timer: ReturnType<typeof setInterval> | undefined;
  #isStopped = false;
  #isLookFailing = false;
  #writes = 0;
  #runningSync: Update | undefined;

  constructor(archive: Archive, roots: Root[]) {
    [this.archive, this.#roots, this.#writer] = [archive, roots, new Thread(archive.path)];
    this.#monitor = new ArchiveMonitor(archive);
    this.syncs = new SyncQueue({
      run: (reason, onProgress) => this.#sync(reason, onProgress),
      emit: (event) => this.#emit(event),
      onFailure: (reason, error) => this.#fail(reason, error),
    });
  }

  /** Returns the way to stop listening. */
  subscribe(listener: (event: WatchEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Without `watching`, it syncs only when asked. */
  async start(watching?: WatchOptions): Promise<void> {
    await this.#monitor.look();
    this.#timer = setInterval(() => this.#writes === 0 && this.#look(this.#runningSync ?? EXTERNAL), LOOK_MS);
    const dirs = watching ? this.#roots.map(({ path }) => path) : [];
    this.#emit({ type: "ready", dirs, status: this.syncs.status });
    if (!watching) return;
    this.#stopWatching = startWatching(dirs, watching, {
      onDue: (reason) => void this.syncs.request(reason),
      onError: (error) => this.#fail("watch", error),
    });
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#standDown();
    this.#writer.stopSyncing();
    await Promise.race([this.#writer.settled(), sleep(STOP_WAIT_MS, undefined, { ref: false })]);
    // Lets the sync that was cut short report what it did.
    await sleep(0);
    this.#emit({ type: "stopped", status: this.syncs.status });
  }

  async write<Name extends WriteName>(
    update: Update,
    name: Name,
    ...args: ArgsOf<Name>
  ): Promise<ResultOf<Name>> {
    const result = await this.#whileWriting({ name, args });
    await this.#look(update, true);
    return result as ResultOf<Name>;
  }

  /** The timer looks away meanwhile, or it would take this change for another process's. */
  #whileWriting(task: Task): Promise<unknown> {
    this.#writes++;
    return this.#writer.run(task).finally(() => this.#writes--);
  }

  async #sync(reason: SyncReason, onProgress: (progress: SyncProgress) => void): Promise<SyncReport> {
    if (this.#isStopped) throw new DecantError("archive_locked", "Decant is stopping");
    const after = (ingested: number, last_sync_at = this.syncs.status.last_sync_at) => ({
      reason,
      ingested,
      last_sync_at,
    });
    try {
      const report = (await this.#writer.run({ name: "sync", roots: this.#roots }, (progress) => {
        this.#runningSync = after(progress.ingested);
        onProgress(progress);
      })) as SyncReport;
      await this.#look(after(report.ingested, new Date().toISOString()), report.ingested > 0);
      return report;
    } finally {
      this.#runningSync = undefined;
    }
  }

  /** Announces `update` if any connection has changed the archive, and finishes what a deletion had to leave. */
  async #look(update: Update, isKnownToDiffer = false): Promise<void> {
    try {
      const { hasChanged, awaitsErasure } = await this.#monitor.look();
      if (isKnownToDiffer || hasChanged) this.#emit({ type: "archive_updated", ...update });
      if (awaitsErasure && this.#writes === 0)
        await this.#whileWriting({ name: "finishErasure", args: [ERASURE_WAIT_MS] });
      this.#isLookFailing = false;
    } catch (error) {
      if (!this.#isLookFailing || isFinal(codeOf(error))) this.#fail("watch", error);
      this.#isLookFailing = true;
    }
  }

  #fail(reason: SyncReason, error: unknown): void {
    if (this.#isStopped) return;
    const code = codeOf(error);
    if (isFinal(code)) this.#standDown();
    this.#emit({ type: "error", reason, error: messageOf(error), code, status: this.syncs.status });
  }

  #standDown(): void {
    clearInterval(this.#timer);
    this.#stopWatching();
  }

  #emit(event: WatchEvent): void {
    for (const listener of this.#listeners) listener(event);
  }
}
