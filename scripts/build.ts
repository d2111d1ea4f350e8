// Builds dist/decant for this machine.
import { join } from "node:path";
import { compile, ROOT } from "./compile.ts";
import { PLATFORMS } from "./platforms.ts";
import { buildWeb } from "./web.ts";

const machine = `${process.platform}-${process.arch}`;
const platform = PLATFORMS[machine];
if (!platform) throw new Error(`Decant builds on ${Object.keys(PLATFORMS).join(", ")}, not on ${machine}`);

await buildWeb();
await compile({
  nativeModule: Bun.resolveSync(platform.libsql, ROOT),
  outfile: join(ROOT, "dist", "decant"),
});
