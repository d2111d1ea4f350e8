import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** A path as a person types it. A shell leaves `~` alone in quotes and after `=`. */
export const absolutePath = (typed: string): string =>
  /^~(?:$|[\\/])/.test(typed) ? resolve(join(homedir(), typed.slice(1))) : resolve(typed);

/** An absolute path with its links followed, as far down as it exists and can be read. */
export function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(realPathOf(parent), path.slice(parent.length));
  }
}

export function defaultArchivePath(env: Record<string, string | undefined>): string {
  const home = homedir();
  const platformFolder =
    process.platform === "win32"
      ? env.LOCALAPPDATA || join(home, "AppData", "Local")
      : join(
          home,
          ...(process.platform === "darwin" ? ["Library", "Application Support"] : [".local", "share"]),
        );
  return join(env.XDG_DATA_HOME || platformFolder, "decant", "archive.db");
}
