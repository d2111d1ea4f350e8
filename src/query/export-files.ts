// Writes an export's files.
import { workerUrl } from "../assets.ts";
import type { Archive } from "../db/connection.ts";
import { openVersion } from "../db/versions.ts";
import type { Detail } from "../shapes.ts";
import { writePrivately } from "../write.ts";
import { deletedMeanwhile, readOutlines } from "./detail.ts";
import { renderSession, type TextFormat } from "./export.ts";

export type Target = { path: string; sessionId: number } & ({ format: TextFormat } | { versionId: number });

/** What each thread gets. They take the next targets from a shared counter, so that none runs out early. */
export interface Share {
  archivePath: string;
  targets: Target[];
  taken: Int32Array;
}

// A thread takes about as long to start as this many files take to write.
const FILES_PER_THREAD = 50;
const MAX_THREADS = 4;
// One query outlines them all, and costs little more than for one.
const FILES_PER_TURN = 16;

export async function writeOnAllCores(archive: Archive, targets: Target[]): Promise<void> {
  const share = { archivePath: archive.path, targets, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const threads = Math.min(
    MAX_THREADS,
    navigator.hardwareConcurrency,
    Math.floor(targets.length / FILES_PER_THREAD),
  );
  const others = await Promise.all(
    Array.from({ length: Math.max(0, threads - 1) }, () => startWorker(share)),
  );
  // All finish first, or a failure would end the process with another thread's file half written.
  const results = await Promise.allSettled([writeShare(archive, share), ...others.map(({ done }) => done)]);
  for (const result of results) if (result.status === "rejected") throw result.reason;
}

async function startWorker(workerData: Share): Promise<{ done: Promise<void> }> {
  const { Worker } = await import("node:worker_threads");
  const worker = new Worker(workerUrl("./query/worker.ts"), { workerData });
  const done = new Promise<void>((resolve, reject) => {
    worker.once("message", (failure: string | null) =>
      failure === null ? resolve() : reject(new Error(failure)),
    );
    worker.once("error", reject);
  });
  return { done };
}

export async function writeShare(archive: Archive, { targets, taken }: Share): Promise<void> {
  const next = () => Atomics.add(taken, 0, FILES_PER_TURN);
  try {
    for (let start = next(); start < targets.length; start = next())
      await writeTargets(archive, targets.slice(start, start + FILES_PER_TURN));
  } finally {
    // After a failure, this stops the other threads too.
    Atomics.store(taken, 0, targets.length);
  }
}

async function writeTargets(archive: Archive, targets: Target[]): Promise<void> {
  const ids = targets.map(({ sessionId }) => sessionId);
  let outlines: Detail[] | undefined;
  for (const [at, target] of targets.entries()) {
    if ("format" in target) {
      outlines ??= await archive.read((db) => readOutlines(db, ids));
      await writePrivately(target.path, renderSession(archive, outlines[at] as Detail, target.format));
    } else await writeVersion(archive, target.sessionId, target.versionId, target.path);
  }
}

/** Looked up again, since a sync or a deletion may have come between. */
function writeVersion(archive: Archive, sessionId: number, id: number, path: string): Promise<void> {
  return archive.read(async (db) => {
    const content = await openVersion(db, id);
    if (!content) throw deletedMeanwhile(sessionId);
    await writePrivately(path, content);
  });
}
