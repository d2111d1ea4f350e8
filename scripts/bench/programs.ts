// Decant and its peers, each pointed at a corpus and at scratch folders of its own.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../compile.ts";

export type ProgramName = "decant" | "deno" | "upstream" | "deja" | "ccusage";

export interface Program {
  name: ProgramName;
  command: string[];
  env: Record<string, string>;
  /** Where it keeps what it stores. */
  store: string;
}

export type Programs = Partial<Record<ProgramName, Program>> & { decant: Program };

// Upstream's first sync of a gigabyte takes over ten minutes.
const UPSTREAM_MAX_BYTES = 400e6;

export function programsFor(corpus: string, corpusBytes: number, scratch: string): Programs {
  const { BENCH_DECANT, BENCH_UPSTREAM, BENCH_DEJA, BENCH_CCUSAGE, PATH = "" } = process.env;
  const [claude, codex] = [join(corpus, "claude"), join(corpus, "codex")];
  const projects = join(claude, "projects");
  const make = (name: ProgramName, command: string[], env: (store: string) => Program["env"]): Program => {
    const store = join(scratch, name);
    return { name, command, store, env: { PATH, HOME: join(scratch, "home"), ...env(store) } };
  };
  const decantEnv = (store: string) => ({
    DECANT_DB: join(store, "archive.db"),
    DECANT_CLAUDE_DIR: projects,
    DECANT_CODEX_DIR: codex,
    DECANT_NO_OPEN: "1",
    DECANT_TOKEN: "benchmark-token-for-loopback",
    DENO_NO_UPDATE_CHECK: "1",
  });
  const dejaEnv = (store: string) => ({
    DEJA_INDEX_DIR: join(store, "index"),
    DEJA_CLAUDE_ROOT: projects,
    DEJA_CODEX_ROOT: codex,
    DEJA_INCLUDE_SUBAGENTS: "1",
  });
  const deno = [
    join(ROOT, "node_modules", "deno", "deno"),
    "run",
    "--quiet",
    "-A",
    join(ROOT, "src", "main.ts"),
  ];
  return {
    decant: make("decant", [BENCH_DECANT ?? join(ROOT, "dist", "decant")], decantEnv),
    deno: make("deno", deno, decantEnv),
    upstream:
      BENCH_UPSTREAM && corpusBytes < UPSTREAM_MAX_BYTES
        ? make("upstream", [BENCH_UPSTREAM], decantEnv)
        : undefined,
    deja: BENCH_DEJA ? make("deja", [BENCH_DEJA], dejaEnv) : undefined,
    ccusage: BENCH_CCUSAGE
      ? make("ccusage", [BENCH_CCUSAGE], () => ({ CLAUDE_CONFIG_DIR: claude, CODEX_HOME: codex }))
      : undefined,
  };
}

export function emptyStore({ store }: Program): void {
  rmSync(store, { recursive: true, force: true });
  mkdirSync(store, { recursive: true, mode: 0o700 });
}
