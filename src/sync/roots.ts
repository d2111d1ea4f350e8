import { statSync } from "node:fs";
import { homedir } from "node:os";
import { invalid } from "../errors.ts";
import { absolutePath } from "../paths.ts";
import type { Tool } from "../shapes.ts";
import { layouts } from "../sources/layouts.ts";
import type { Environment } from "../sources/types.ts";

/** A file or folder to read. Without a tool, each file goes to the agent that claims it. */
export interface Root {
  path: string;
  tool?: Tool;
}

/** The agents' folders. `flags` holds the values of `--claude-dir` and the like, which beat the variables. */
export function agentRoots(env: Environment, flags: Record<string, string | undefined> = {}): Root[] {
  return layouts.flatMap((layout) => {
    const flagged = flags[layout.flag];
    const chosen = flagged === undefined ? env[layout.variable] : existing(flagged, layout.flag);
    const folders = chosen ? [chosen] : layout.defaultFolders(env, homedir());
    const entries = folders.flatMap((folder) => layout.entriesOf(absolutePath(folder)));
    return entries.map((path) => ({ path, tool: layout.tool }));
  });
}

export const namedRoots = (paths: string[]): Root[] =>
  paths.map((path) => ({ path: existing(path, "path") }));

function existing(typed: string, flag: string): string {
  const path = absolutePath(typed);
  if (!statSync(path, { throwIfNoEntry: false })) throw invalid(`--${flag} ${typed} does not exist`);
  return path;
}
