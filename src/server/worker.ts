import { parentPort, workerData } from "node:worker_threads";
import type { Archive } from "../db/connection.ts";
import { openArchive } from "../db/open.ts";
import { DecantError, messageOf } from "../errors.ts";
import { syncWhenFree } from "../watch/sync-when-free.ts";
import { runJob } from "./jobs.ts";
import type { Order, Reply, Task } from "./thread.ts";

const stopping = new AbortController();
let opening: Promise<Archive> | undefined;

const send = (reply: Reply) => parentPort?.postMessage(reply);

async function perform(id: number, task: Task): Promise<unknown> {
  opening ??= openArchive(workerData as string, { isOpenInProcess: true }).catch((error: unknown) => {
    opening = undefined;
    throw error;
  });
  const archive = await opening;
  if (task.name !== "sync") return runJob(archive, task.name, task.args);
  return syncWhenFree(archive, {
    roots: task.roots,
    signal: stopping.signal,
    onProgress: (progress) => send({ id, progress }),
  });
}

parentPort?.on("message", async (order: Order) => {
  if (order === "stop syncing") return stopping.abort();
  const { id, task } = order;
  try {
    send({ id, result: await perform(id, task) });
  } catch (error) {
    send({ id, failure: messageOf(error), code: error instanceof DecantError ? error.code : undefined });
  }
});
