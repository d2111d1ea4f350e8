import { join } from "node:path";
import { ROOT } from "./compile.ts";

/** Writes the web UI's files to dist/web. */
export async function buildWeb(): Promise<void> {
  await Bun.write(join(ROOT, "dist", "web", "index.html"), "<!doctype html><title>Decant</title>\n");
}
