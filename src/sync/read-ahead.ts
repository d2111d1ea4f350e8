import { on } from "node:events";
import { workerUrl } from "../assets.ts";
import type { SourceFile } from "./discover.ts";
import { type Reading, readNewFiles } from "./parts.ts";

// Below this, starting a thread costs more than it saves.
const WORKER_BYTES = 4 << 20;

/** Reads new files on a worker thread, while this one writes to the database. */
export async function* readAhead(files: SourceFile[]): AsyncGenerator<Reading> {
  if (files.reduce((sum, { size }) => sum + size, 0) < WORKER_BYTES) return yield* readNewFiles(files);
  const { Worker } = await import("node:worker_threads");
  const worker = new Worker(workerUrl("./sync/worker.ts"), { workerData: files });
  try {
    for await (const [readings] of on(worker, "message", { close: ["exit"] })) {
      if (readings === null) return;
      worker.postMessage("more");
      yield* readings as Reading[];
    }
    throw new Error("the thread that reads transcripts stopped early");
  } finally {
    void worker.terminate();
  }
}
