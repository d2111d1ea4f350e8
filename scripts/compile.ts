import { join } from "node:path";
import type { BunPlugin } from "bun";

export const ROOT = join(import.meta.dirname, "..");

const WORKERS = [...new Bun.Glob("src/*/worker.ts").scanSync(ROOT)];

// Trimming drops Bun's own command line, and these parts, which Decant never calls. That halves the
// binary. A call to one throws ERR_FEATURE_REMOVED. bun-types does not know the option yet.
const UNUSED_BUN_APIS = `archive bundler cron ffi fs-router html-rewriter http3 image inspector json5 macros markdown
  password plugin profiler redis s3 secrets shell sql sqlite temporal terminal test toml udp webassembly
  webview xml yaml`;

function trimming(target = `bun-${process.platform}`) {
  // Asking for a missing locale ends the process. On Linux the default is always English.
  const locales = target.includes("linux") ? ["en"] : undefined;
  return { trim: { locales, remove: UNUSED_BUN_APIS.split(/\s+/) } };
}

interface Target {
  /** The file that `require` should load as libSQL's native part. */
  nativeModule: string;
  outfile: string;
  compile?: Pick<Bun.CompileBuildOptions, "target" | "executablePath">;
}

/** `libsql` picks its native part with a computed `require`, which a bundler cannot follow. */
function staticNativeModule(nativeModule: string): BunPlugin {
  return {
    name: "libsql with a static native part",
    setup(build) {
      build.onLoad({ filter: /node_modules[\\/]libsql[\\/]index\.js$/ }, async ({ path }) => {
        const source = await Bun.file(path).text();
        const loader = /const \{ load, currentTarget \}.*?\n\}\n/s;
        if (!loader.test(source))
          throw new Error("libsql loads its native part in a new way; update scripts/compile.ts");
        return {
          loader: "js",
          contents: source.replace(
            loader,
            () => `const requireNative = () => require(${JSON.stringify(nativeModule)});\n`,
          ),
        };
      });
    },
  };
}

export async function compile({ nativeModule, outfile, compile: platform }: Target): Promise<void> {
  // Machine code starts in half the time of bytecode. Bun makes it only for the machine that it runs on
  // and calls it experimental, so it is used only where the whole test suite runs against it.
  const aot =
    process.platform === "linux" &&
    process.arch === "x64" &&
    /^(?:bun-linux-x64)?$/.test(platform?.target ?? "");
  await Bun.build({
    entrypoints: ["src/main.ts", ...WORKERS].map((path) => join(ROOT, path)),
    root: join(ROOT, "src"),
    format: "esm",
    target: "bun",
    splitting: true,
    bytecode: !aot,
    minify: true,
    define: { IS_COMPILED: "true" },
    plugins: [staticNativeModule(nativeModule)],
    compile: {
      ...platform,
      ...trimming(platform?.target),
      ...{ aot },
      outfile,
      assets: [join(ROOT, "migrations"), join(ROOT, "dist", "web")],
      // For a long sync, which has to bound its own memory.
      execArgv: ["--expose-gc"],
      // Or the folder that it runs in would change what it does.
      autoloadDotenv: false,
      autoloadBunfig: false,
    },
  });
}
