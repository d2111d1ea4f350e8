import { type FSWatcher, statSync, watch } from "node:fs";
import { messageOf } from "../errors.ts";

const LOOK_MS = 400;

interface Listeners {
  onChange(): void;
  onError(error: Error): void;
}

/** A folder's identity, or a file's state. The system reports changes only inside a folder that exists. */
function lookAt(path: string): { stamp: string; isFolder: boolean } {
  try {
    const stats = statSync(path);
    const isFolder = stats.isDirectory();
    return {
      stamp: `${stats.ino} ${isFolder ? stats.birthtimeMs : `${stats.size} ${stats.ctimeMs}`}`,
      isFolder,
    };
  } catch {
    return { stamp: "", isFolder: false };
  }
}

/** Reports changes at or below `path`, which may appear, vanish or be replaced later. Returns the way to stop. */
export function watchPath(path: string, { onChange, onError }: Listeners): () => void {
  let watcher: FSWatcher | undefined;
  let known = "";
  const fail = (error: unknown) =>
    onError(new Error(`cannot watch ${path} (${messageOf(error)}); its changes wait for the next sweep`));

  function attach(): boolean {
    const { stamp, isFolder } = lookAt(path);
    if (stamp === known) return false;
    known = stamp;
    watcher?.close();
    try {
      watcher = isFolder ? watch(path, { recursive: true }, onChange).on("error", fail) : undefined;
    } catch (error) {
      fail(error);
    }
    return true;
  }

  attach();
  const timer = setInterval(() => attach() && onChange(), LOOK_MS);
  return () => {
    clearInterval(timer);
    watcher?.close();
  };
}
