// Builds dist/decant for this machine.
import { join } from "node:path";
import { compile, ROOT } from "./compile.ts";

const ABI: Record<string, string> = { linux: "-gnu", win32: "-msvc" };

const nativePackage = `@libsql/${process.platform}-${process.arch}${ABI[process.platform] ?? ""}`;
await compile({ nativeModule: Bun.resolveSync(nativePackage, ROOT), outfile: join(ROOT, "dist", "decant") });
