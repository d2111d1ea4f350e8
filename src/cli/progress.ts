import { formatBytes } from "../format.ts";
import type { App } from "./app.ts";
import { stderr } from "./output.ts";

const BAR_CELLS = 24;
const QUIET_START_MS = 150;
const CLEAR_LINE = "\r\x1b[2K";

/** A bar on a terminal's stderr, for work that turns out to take a while. */
export function progressBar(app: App, label: string) {
  const isWanted = stderr.isTerminal && !app.has("quiet") && app.env.TERM !== "dumb";
  let nextDraw = Date.now() + QUIET_START_MS;
  let isShown = false;
  return {
    update(done: number, total: number): void {
      if (!isWanted || Date.now() < nextDraw) return;
      [nextDraw, isShown] = [Date.now() + 50, true];
      const filled = Math.round(BAR_CELLS * Math.min(1, done / total || 0));
      const line = `${label} ${"█".repeat(filled)}${"░".repeat(BAR_CELLS - filled)} ${formatBytes(done)} of ${formatBytes(total)}`;
      stderr.write(CLEAR_LINE + line.slice(0, stderr.width - 1));
    },
    clear(): void {
      if (isShown) stderr.write(CLEAR_LINE);
    },
  };
}
