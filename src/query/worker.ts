import { parentPort, workerData } from "node:worker_threads";
import { openArchive } from "../db/open.ts";
import { messageOf } from "../errors.ts";
import { type Share, writeShare } from "./export-files.ts";

const share = workerData as Share;
try {
  await writeShare(await openArchive(share.archivePath, { isOpenInProcess: true }), share);
  parentPort?.postMessage(null);
} catch (error) {
  parentPort?.postMessage(messageOf(error));
}
