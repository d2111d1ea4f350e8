import type { SyncReason } from "./events.ts";
import { watchPaths } from "./folders.ts";

export interface WatchOptions {
  /** Zero means no sweeps. */
  intervalMs: number;
  debounceMs: number;
  watchesFiles: boolean;
}

interface Listeners {
  onDue(reason: SyncReason): void;
  onError(error: Error): void;
}

/** Says when a sync is due: at once, soon after a change, and at every sweep. Returns the way to stop. */
export function startWatching(
  paths: string[],
  options: WatchOptions,
  { onDue, onError }: Listeners,
): () => void {
  let delay: ReturnType<typeof setTimeout> | undefined;
  // Later changes do not restart the delay, or a file that is written without a pause would never be read.
  const onChange = () => {
    delay ??= setTimeout(() => {
      delay = undefined;
      onDue("watch");
    }, options.debounceMs);
  };
  const stop = options.watchesFiles ? watchPaths(paths, { onChange, onError }) : undefined;
  const sweeps = options.intervalMs > 0 ? setInterval(() => onDue("sweep"), options.intervalMs) : undefined;
  onDue("startup");
  return () => {
    stop?.();
    clearTimeout(delay);
    clearInterval(sweeps);
  };
}
