import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Environment } from "../sources/types.ts";
import { PRIVATE_FILE } from "../write.ts";

const SYSTEM_OPENERS: Record<string, string> = { darwin: "open", win32: "explorer" };

/** The program that shows a page, or nothing where none should be shown. */
export function chooseOpener(env: Environment, isTerminal: boolean): string | undefined {
  if (env.DECANT_NO_OPEN !== undefined || env.BROWSER === "none") return undefined;
  if (env.BROWSER) return env.BROWSER;
  return isTerminal && !env.CI ? (SYSTEM_OPENERS[process.platform] ?? "xdg-open") : undefined;
}

/**
 * Every account can read a process's arguments, so the browser is given a private file that leads
 * on to `url`. Returns the way to remove that file.
 */
export function openPrivately(opener: string, url: string, onError: (error: Error) => void): () => void {
  const folder = mkdtempSync(join(tmpdir(), "decant-"));
  const page = join(folder, "open.html");
  const html = `<!doctype html><title>Decant</title><meta http-equiv="refresh" content="0;url=${url}"><a href="${url}">Open Decant</a>\n`;
  writeFileSync(page, html, { mode: PRIVATE_FILE });
  spawn(opener, [pathToFileURL(page).href], { stdio: "ignore", detached: true })
    .on("error", onError)
    .unref();
  return () => rmSync(folder, { recursive: true, force: true });
}
