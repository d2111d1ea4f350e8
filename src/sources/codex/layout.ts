import { existsSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Layout } from "../types.ts";

const TITLES_FILE = "session_index.jsonl";

export const codexLayout: Layout = {
  tool: "codex",
  flag: "codex-dir",
  variable: "DECANT_CODEX_DIR",

  defaultFolders: (env, home) => [env.CODEX_HOME || join(home, ".codex")],

  entriesOf(folder) {
    // Claude Code's option takes the inner folder, so people name it here too.
    const isInner = basename(folder) === "sessions" && !existsSync(join(folder, "sessions"));
    return ["sessions", "archived_sessions", TITLES_FILE].map((name) =>
      join(isInner ? dirname(folder) : folder, name),
    );
  },

  classify(path) {
    if (path.endsWith(sep + TITLES_FILE)) return { kind: "titles" };
    // While both forms exist, the compressed one may be half written or stale.
    if (path.endsWith(".jsonl.zst")) return { kind: "transcript", yieldsTo: path.slice(0, -".zst".length) };
    return path.endsWith(".jsonl") ? { kind: "transcript" } : undefined;
  },

  claims(path, readStart) {
    const name = basename(path);
    if (name.startsWith("rollout-") || name === TITLES_FILE || name.endsWith(".jsonl.zst")) return true;
    return name.endsWith(".jsonl") && /"type":\s*"session_meta"/.test(readStart());
  },
};
