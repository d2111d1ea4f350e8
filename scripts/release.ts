// Builds a binary for every platform into dist/release, with their SHA-256 sums.
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import lockfile from "../package-lock.json";
import { formatBytes } from "../src/format.ts";
import { compile, ROOT } from "./compile.ts";
import { machineOf } from "./executable.ts";
import { PLATFORMS, type Platform } from "./platforms.ts";
import { buildWeb } from "./web.ts";

const RELEASE = join(ROOT, "dist", "release");
const LOCKED: Record<string, { version?: string; integrity?: string }> = lockfile.packages;

/** npm installs this machine's platform packages only, so the others are fetched as the lockfile pins them. */
async function unpack(name: string, downloads: string): Promise<string> {
  const { version, integrity } = LOCKED[`node_modules/${name}`] ?? {};
  const folder = mkdtempSync(join(downloads, "package-"));
  const tarball = (await $`npm pack --silent ${name}@${version}`.cwd(folder).text()).trim();
  const bytes = readFileSync(join(folder, tarball));
  if (`sha512-${createHash("sha512").update(bytes).digest("base64")}` !== integrity)
    throw new Error(`${name}@${version} differs from the lockfile's`);
  await $`tar -xzf ${tarball}`.cwd(folder);
  return join(folder, "package");
}

/** Returns the file's line in SHA256SUMS. */
async function release(machine: string, { bun, libsql, file }: Platform, downloads: string) {
  const [runtime, native] = await Promise.all([unpack(`@oven/${bun}`, downloads), unpack(libsql, downloads)]);
  const [nativeModule, outfile] = [join(native, "index.node"), join(RELEASE, file)];
  const executablePath = join(runtime, "bin", file.endsWith(".exe") ? "bun.exe" : "bun");
  await compile({ nativeModule, outfile, compile: { target: bun, executablePath } });

  const [binary, nativePart] = [readFileSync(outfile), readFileSync(nativeModule)];
  if (machineOf(binary) !== machine) throw new Error(`${file} is not an executable for ${machine}`);
  if (machineOf(nativePart) !== machine || !binary.includes(nativePart))
    throw new Error(`${file} does not hold libSQL's native part for ${machine}`);
  console.log(`${file}\t${formatBytes(binary.length)}`);
  return `${createHash("sha256").update(binary).digest("hex")}  ${file}\n`;
}

const downloads = mkdtempSync(join(tmpdir(), "decant-release-"));
try {
  rmSync(RELEASE, { recursive: true, force: true });
  await buildWeb();
  let sums = "";
  for (const [machine, platform] of Object.entries(PLATFORMS))
    sums += await release(machine, platform, downloads);
  await Bun.write(join(RELEASE, "SHA256SUMS"), sums);
} finally {
  rmSync(downloads, { recursive: true });
}
