import { parentPort, workerData } from "node:worker_threads";
import type { SourceFile } from "./discover.ts";
import { type Reading, readNewFiles, sourceBytesOf } from "./parts.ts";

const MESSAGE_BYTES = 2 << 20;
const MESSAGE_READINGS = 500;
// How far the worker may run ahead of the database, which bounds memory.
const MESSAGES_AHEAD = 5;

let credits = MESSAGES_AHEAD;
let wake = () => {};
parentPort?.on("message", () => {
  credits++;
  wake();
});

async function send(readings: Reading[] | null): Promise<void> {
  if (credits === 0) await new Promise<void>((resolve) => (wake = resolve));
  credits--;
  parentPort?.postMessage(readings);
}

let readings: Reading[] = [];
let bytes = 0;
for await (const reading of readNewFiles(workerData as SourceFile[])) {
  readings.push(reading);
  bytes += sourceBytesOf(reading);
  if (bytes < MESSAGE_BYTES && readings.length < MESSAGE_READINGS) continue;
  await send(readings);
  [readings, bytes] = [[], 0];
}
await send(readings);
await send(null);
