import { join, sep } from "node:path";
import type { Layout } from "../types.ts";

export const SIDECAR_ENDING = ".meta.json";

export const sidecarOf = (transcript: string) => transcript.slice(0, -".jsonl".length) + SIDECAR_ENDING;

export const claudeLayout: Layout = {
  tool: "claude_code",
  flag: "claude-dir",
  variable: "DECANT_CLAUDE_DIR",

  defaultFolders(env, home) {
    const roots = [
      env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
      join(env.XDG_CONFIG_HOME || join(home, ".config"), "claude"),
    ];
    return [...new Set(roots)].map((root) => join(root, "projects"));
  },

  entriesOf: (folder) => [folder],

  classify(path) {
    const nameAt = path.lastIndexOf(sep) + 1;
    const name = path.slice(nameAt);
    if (path.endsWith(`${sep}tool-results${sep}`, nameAt)) return { kind: "side" };
    if (name.endsWith(SIDECAR_ENDING)) return name.startsWith("agent-") ? { kind: "side" } : undefined;
    if (name === "journal.jsonl")
      return path.includes(`${sep}workflows${sep}`) ? { kind: "side" } : undefined;
    if (!name.endsWith(".jsonl")) {
      return path.includes(`${sep}tool-results${sep}`) ? { kind: "side" } : undefined;
    }
    return name.startsWith("agent-")
      ? { kind: "transcript", companion: sidecarOf(path) }
      : { kind: "transcript" };
  },

  claims: () => true,
};
