import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..", "..");

/** What every command needs from Deno, as docs/installing.md lists it. */
export const DENO_PERMISSIONS = [
  "--no-prompt",
  "--allow-env=DECANT_*,HOME,XDG_*,CLAUDE_CONFIG_DIR,CODEX_HOME,NO_COLOR,TERM",
  "--ignore-env",
  "--allow-sys=homedir,cpus,hostname,networkInterfaces",
];

/** Relative paths start at the world's home, where commands run. */
export const deno = ({ read, write, mayListen = false }) => [
  join(ROOT, "node_modules", ".bin", "deno"),
  "run",
  "--quiet",
  ...DENO_PERMISSIONS,
  `--allow-ffi=${join(ROOT, "node_modules", "@libsql")}`,
  `--allow-read=${[ROOT, "/dev/tty", ...read, ...write]}`,
  `--allow-write=${write}`,
  ...(mayListen ? ["--allow-net=127.0.0.1"] : []),
  join(ROOT, "src", "main.ts"),
];

/** The ways to start Decant. `npm test` builds the binary first; DECANT_TEST_BINARY names another. */
export const RUNTIMES = {
  binary: [process.env.DECANT_TEST_BINARY ?? join(ROOT, "dist", "decant")],
  deno: deno({ read: [], write: ["."], mayListen: true }),
};
