// Builds dist/decant for this machine.
import { join } from "node:path";
import { compile, ROOT } from "./compile.ts";
import { buildWeb } from "./web.ts";

const ABI: Record<string, string> = { linux: "-gnu", win32: "-msvc" };

const nativePackage = `@libsql/${process.platform}-${process.arch}${ABI[process.platform] ?? ""}`;
await buildWeb();
await compile({ nativeModule: Bun.resolveSync(nativePackage, ROOT), outfile: join(ROOT, "dist", "decant") });
