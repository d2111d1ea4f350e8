import { type FSWatcher, readdirSync, realpathSync, statSync, watch } from "node:fs";
import { join, sep } from "node:path";
import { messageOf } from "../errors.ts";

const LOOK_MS = 400;

interface Listeners {
  onChange(): void;
  onError(error: Error): void;
}

interface Target {
  path: string;
  isFolder: boolean;
}

/**
 * What `path` leads to, by a key that changes when a folder is replaced or a file is written. The system's
 * events do not follow links, so those directly in a root are targets too, unless they lead above it.
 */
function targetsAt(path: string, root?: string): [string, Target][] {
  try {
    const [real, stats] = [realpathSync(path), statSync(path)];
    if (root !== undefined && join(root, sep).startsWith(join(real, sep))) return [];
    const isFolder = stats.isDirectory();
    const key = `${stats.ino} ${isFolder ? stats.birthtimeMs : `${stats.size} ${stats.ctimeMs}`} ${real}`;
    const entries = isFolder && root === undefined ? readdirSync(real, { withFileTypes: true }) : [];
    const links = entries.filter((entry) => entry.isSymbolicLink());
    return [
      [key, { path: real, isFolder }],
      ...links.flatMap(({ name }) => targetsAt(join(real, name), real)),
    ];
  } catch {
    // It may appear later, and a sync reports what it cannot read.
    return [];
  }
}

/** Reports changes at or below `paths`, which may appear, vanish or be replaced later. Returns the way to stop. */
export function watchPaths(paths: string[], { onChange, onError }: Listeners): () => void {
  const watchers = new Map<string, FSWatcher | undefined>();

  function watchFolder(path: string): FSWatcher | undefined {
    const fail = (error: unknown): undefined =>
      void onError(
        new Error(`cannot watch ${path} (${messageOf(error)}); its changes wait for the next sweep`),
      );
    try {
      return watch(path, { recursive: true }, onChange).on("error", fail);
    } catch (error) {
      return fail(error);
    }
  }

  /** True if a target is new. */
  function follow(wanted: string[]): boolean {
    const targets = new Map(wanted.flatMap((path) => targetsAt(path)));
    for (const [key, watcher] of watchers) {
      if (targets.has(key)) continue;
      watcher?.close();
      watchers.delete(key);
    }
    const added = [...targets].filter(([key]) => !watchers.has(key));
    for (const [key, { path, isFolder }] of added)
      watchers.set(key, isFolder ? watchFolder(path) : undefined);
    return added.length > 0;
  }

  // A recursive watcher can miss what happens while it is being set up, so a new one reports twice.
  let wasNew = follow(paths);
  const timer = setInterval(() => {
    const isNew = follow(paths);
    if (isNew || wasNew) onChange();
    wasNew = isNew;
  }, LOOK_MS);
  return () => {
    clearInterval(timer);
    follow([]);
  };
}
