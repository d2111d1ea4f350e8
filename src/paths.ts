import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A path as a person types it. A shell leaves `~` alone in quotes and after `=`. */
export const absolutePath = (typed: string): string =>
  /^~(?:$|[\\/])/.test(typed) ? resolve(join(homedir(), typed.slice(1))) : resolve(typed);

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
