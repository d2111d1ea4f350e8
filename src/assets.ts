import { fileURLToPath } from "node:url";

declare const IS_COMPILED: true | undefined;

/** A file or folder that ships with Decant, by its path from the project's root. The binary embeds it under its last name. */
export function assetPath(path: string): string {
  const relative = typeof IS_COMPILED === "undefined" ? `../${path}` : path.slice(path.lastIndexOf("/") + 1);
  return fileURLToPath(new URL(relative, import.meta.url));
}

/** A worker's entry point, by its path below `src/`. */
export const workerUrl = (path: string) => new URL(path, import.meta.url);
