import { join } from "node:path";
import type { BunPlugin } from "bun";

export const ROOT = join(import.meta.dirname, "..");

const WORKERS = [...new Bun.Glob("src/*/worker.ts").scanSync(ROOT)];

export interface Target {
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
  await Bun.build({
    entrypoints: ["src/main.ts", ...WORKERS].map((path) => join(ROOT, path)),
    root: join(ROOT, "src"),
    format: "esm",
    target: "bun",
    splitting: true,
    bytecode: true,
    minify: true,
    define: { IS_COMPILED: "true" },
    plugins: [staticNativeModule(nativeModule)],
    compile: {
      ...platform,
      outfile,
      assets: [join(ROOT, "migrations"), join(ROOT, "dist", "web")],
      // Or the folder that it runs in would change what it does.
      autoloadDotenv: false,
      autoloadBunfig: false,
    },
  });
}
