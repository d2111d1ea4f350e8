import { spawn } from "node:child_process";
import { once } from "node:events";
import { pipeline } from "node:stream/promises";
import { DecantError } from "../errors.ts";
import { writeInBulk } from "../write.ts";
import type { App } from "./app.ts";
import { stdout } from "./output.ts";

/** Through `$PAGER`, or `less`, which steps aside for text that fits the screen. */
export async function printPaged(app: App, text: AsyncIterable<string>): Promise<void> {
  const pager = app.has("no-pager") ? undefined : await startPager(app);
  if (!pager) return writeInBulk(text, (data) => stdout.write(data));
  // Ctrl-C is the pager's to handle.
  process.on("SIGINT", () => {});
  const closed = once(pager, "close");
  await pipeline(text, pager.stdin).catch((error: unknown) => {
    if (error instanceof DecantError) throw error;
  });
  await closed;
}

async function startPager({ env }: App) {
  const chosen = env.PAGER?.trim();
  if (chosen === "") return undefined;
  try {
    const options = { shell: chosen !== undefined, env: { LESS: "FRX", ...env } };
    const pager = spawn(chosen ?? "less", { ...options, stdio: ["pipe", "inherit", "inherit"] });
    await once(pager, "spawn");
    return pager;
  } catch {
    return undefined;
  }
}
