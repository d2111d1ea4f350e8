import { rm } from "node:fs/promises";
import { join } from "node:path";
import { ROOT } from "./compile.ts";

/** Writes the web UI's files to dist/web. A name with a hash may be cached for good. */
export async function buildWeb(): Promise<void> {
  const outdir = join(ROOT, "dist", "web");
  await rm(outdir, { recursive: true, force: true });
  await Bun.build({
    entrypoints: [join(ROOT, "src", "web", "index.html")],
    outdir,
    target: "browser",
    splitting: true,
    minify: true,
    publicPath: "/",
    naming: { entry: "[name].[ext]", chunk: "[name]-[hash].[ext]", asset: "[name]-[hash].[ext]" },
    define: { "process.env.NODE_ENV": JSON.stringify("production") },
  });
}
