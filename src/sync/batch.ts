import { basename } from "node:path";
import type { Archive } from "../db/connection.ts";
import { finishErasure } from "../db/erasure.ts";
import { releaseShards } from "../db/search-shards.ts";
import { identityKey } from "../lifecycle/identity.ts";
import type { SyncProgress } from "../shapes.ts";
import { isSourceError } from "./chunks.ts";
import type { SourceFile } from "./discover.ts";
import { failure, lineageOf, type Part, type Reading, sourceBytesOf } from "./parts.ts";
import { recordOf, type SourceRecord, saveSources } from "./source-records.ts";
import { type OpenFiles, storeParts } from "./store.ts";
import type { Tally } from "./tally.ts";

// Larger commits are faster; smaller ones take less memory and let other writers in sooner.
const COMMIT_BYTES = 8 << 20;
const COMMIT_PARTS = 2000;
const COMMITS_PER_RELEASE = 3;

export interface Watchers {
  onProgress?: ((progress: SyncProgress) => void) | undefined;
  /** Stops the sync at its next commit. */
  signal?: AbortSignal | undefined;
}

type Subject = Pick<Part, "file" | "header" | "kind">;

// A transcript is compared with all of its session's, a side file only with its namesakes.
const subjectOf = (job: Subject) =>
  `${identityKey(lineageOf(job))} ${job.kind === "transcript" ? "" : basename(job.file.path)}`;

/** Collects readings and commits them a few megabytes at a time. */
export class Batch {
  /** Files that turned out to hold no session. */
  readonly sessionless: SourceFile[] = [];
  readonly #archive: Archive;
  readonly #tally: Tally;
  readonly #watchers: Watchers;
  readonly #open: OpenFiles = new Map();
  readonly #bounced = new Set<SourceFile["path"]>();
  readonly #subjects = new Set<string>();
  #parts: Part[] = [];
  #passedOver: SourceRecord[] = [];
  #bytes = 0;
  #fullCommits = 0;

  constructor(archive: Archive, tally: Tally, watchers: Watchers) {
    [this.#archive, this.#tally, this.#watchers] = [archive, tally, watchers];
  }

  async add(reading: Reading): Promise<void> {
    if (reading.type !== "part") this.#tally.noteFinished(reading.file);
    if (reading.type === "no session") this.sessionless.push(reading.file);
    if (reading.type === "passed over") this.#passedOver.push(recordOf(reading.file, reading.status));
    if (reading.type === "failed" && reading.problem) this.#tally.noteProblem(reading.problem);
    if (reading.type !== "part" || this.#bounced.has(reading.file.path)) return;
    this.#parts.push(reading);
    this.#subjects.add(subjectOf(reading));
    this.#bytes += sourceBytesOf(reading);
    if (this.#bytes < COMMIT_BYTES && this.#parts.length < COMMIT_PARTS) return;
    await this.commit();
    if (++this.#fullCommits % COMMITS_PER_RELEASE === 0) await this.#releaseMemory();
  }

  /** A file that cannot be read is reported, and the sync goes on; a failure of the archive ends it. */
  async addFile(file: SourceFile, read: () => AsyncIterable<Reading>): Promise<void> {
    try {
      for await (const reading of read()) await this.add(reading);
    } catch (error) {
      if (!isSourceError(error)) throw error;
      await this.add(failure(file, error));
    }
  }

  /** Commits whatever this file is about to be compared with. */
  async commitRivals(job: Subject): Promise<void> {
    if (this.#subjects.has(subjectOf(job))) await this.commit();
  }

  async commit(): Promise<void> {
    const [parts, passedOver] = [this.#parts, this.#passedOver];
    [this.#parts, this.#passedOver, this.#bytes] = [[], [], 0];
    this.#subjects.clear();
    if (parts.length + passedOver.length === 0) return;
    const stored = await this.#archive.write(async (db) => {
      await saveSources(db, passedOver);
      return new Set(parts.length > 0 ? await storeParts(db, parts, this.#open) : []);
    });
    for (const part of parts) {
      if (stored.has(part)) this.#count(part);
      else this.#bounced.add(part.file.path);
    }
    // A deletion in another process may not get its turn while this one keeps writing.
    await finishErasure(this.#archive, 0);
    this.#watchers.onProgress?.(this.#tally.progress());
    // Native buffers are freed, and signals heard, only between turns of the event loop.
    await new Promise(setImmediate);
    this.#watchers.signal?.throwIfAborted();
  }

  /** Commits, and returns those of `files` that could not be stored as they were read. */
  async takeBounced(files: SourceFile[]): Promise<SourceFile[]> {
    await this.commit();
    const bounced = files.filter(({ path }) => this.#bounced.has(path));
    this.#bounced.clear();
    return bounced;
  }

  /** Finished statements hold native copies of their text, whose size the collector does not see. */
  async #releaseMemory(): Promise<void> {
    await this.#archive.outsideTransaction(releaseShards);
    globalThis.gc?.();
  }

  #count(part: Part): void {
    if (part.blocks.length > 0) this.#tally.noteStored(part.file, sourceBytesOf(part));
    if (part.isLast) this.#tally.noteFinished(part.file);
    for (const problem of part.problems) this.#tally.noteProblem(problem);
  }
}
