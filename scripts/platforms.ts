export interface Platform {
  /** Bun's name for it, which is also its runtime's package under `@oven/`. */
  bun: Bun.Build.CompileTarget;
  /** The package with libSQL's native part. */
  libsql: string;
  file: string;
}

/** By Node's names for the system and the processor. */
export const PLATFORMS: Record<string, Platform> = {
  "linux-x64": { bun: "bun-linux-x64", libsql: "@libsql/linux-x64-gnu", file: "decant-linux-x64" },
  "linux-arm64": { bun: "bun-linux-aarch64", libsql: "@libsql/linux-arm64-gnu", file: "decant-linux-arm64" },
  "darwin-x64": { bun: "bun-darwin-x64", libsql: "@libsql/darwin-x64", file: "decant-macos-x64" },
  "darwin-arm64": { bun: "bun-darwin-aarch64", libsql: "@libsql/darwin-arm64", file: "decant-macos-arm64" },
  "win32-x64": { bun: "bun-windows-x64", libsql: "@libsql/win32-x64-msvc", file: "decant-windows-x64.exe" },
};
