import { setTimeout as sleep } from "node:timers/promises";
import type { Archive } from "../db/connection.ts";
import type { SyncReport } from "../shapes.ts";
import { type SyncOptions, sync } from "../sync/sync.ts";

const RETRY_MS = 300;
const BUSY = new Error("another sync is running");

function giveWay(): never {
  throw BUSY;
}

/** Waits for another process's sync without blocking the thread, which has other writes to do and must be able to stop. */
export async function syncWhenFree(archive: Archive, options: SyncOptions): Promise<SyncReport> {
  for (;;) {
    try {
      return await sync(archive, { ...options, onBusy: giveWay });
    } catch (error) {
      if (error !== BUSY) throw error;
      await sleep(RETRY_MS, undefined, { signal: options.signal });
    }
  }
}
