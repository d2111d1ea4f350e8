import { Worker } from "node:worker_threads";
import { workerUrl } from "../assets.ts";
import { DecantError, type ErrorCode } from "../errors.ts";
import type { SyncProgress } from "../shapes.ts";
import type { Root } from "../sync/roots.ts";
import type { ReadName, WriteName } from "./jobs.ts";

export type Task = { name: ReadName | WriteName; args: unknown[] } | { name: "sync"; roots: Root[] };
export type Order = { id: number; task: Task } | "stop syncing";
export type Reply = { id: number } & (
  | { progress: SyncProgress }
  | { result: unknown }
  | { failure: string; code: ErrorCode | undefined }
);

type OnProgress = (progress: SyncProgress) => void;

/** A worker with its own connection to the archive. It starts with its first task, and again after a crash. */
export class Thread {
  readonly #archivePath: string;
  readonly #running = new Map<number, PromiseWithResolvers<unknown> & { onProgress?: OnProgress }>();
  #worker: Worker | undefined;
  #lastId = 0;

  constructor(archivePath: string) {
    this.#archivePath = archivePath;
  }

  run(task: Task, onProgress?: OnProgress): Promise<unknown> {
    const [id, outcome] = [++this.#lastId, Promise.withResolvers()];
    this.#running.set(id, { ...outcome, onProgress });
    this.#worker ??= this.#start();
    this.#worker.postMessage({ id, task } satisfies Order);
    return outcome.promise.finally(() => this.#running.delete(id));
  }

  /** Waits for the tasks that are running now. */
  async settled(): Promise<void> {
    await Promise.allSettled([...this.#running.values()].map(({ promise }) => promise));
  }

  stopSyncing(): void {
    this.#worker?.postMessage("stop syncing" satisfies Order);
  }

  #start(): Worker {
    const worker = new Worker(workerUrl("./server/worker.ts"), { workerData: this.#archivePath });
    worker.on("message", (reply: Reply) => {
      const task = this.#running.get(reply.id);
      if ("progress" in reply) task?.onProgress?.(reply.progress);
      else if ("result" in reply) task?.resolve(reply.result);
      else task?.reject(reply.code ? new DecantError(reply.code, reply.failure) : new Error(reply.failure));
    });
    worker.on("error", (error) => {
      this.#worker = undefined;
      for (const { reject } of this.#running.values()) reject(error);
    });
    return worker;
  }
}
