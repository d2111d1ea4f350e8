import { closeSync, openSync, readdirSync, readSync, realpathSync, type Stats, statSync } from "node:fs";
import { sep } from "node:path";
import { messageOf } from "../errors.ts";
import type { SyncProblem, Tool } from "../shapes.ts";
import { layouts } from "../sources/layouts.ts";
import type { FileRole, Layout } from "../sources/types.ts";
import type { Root } from "./roots.ts";

export interface SourceFile extends FileRole {
  path: string;
  tool: Tool;
  size: number;
  createdAt: number;
  modifiedAt: number;
  /** Changes whenever the file does. Null when it cannot be trusted to. */
  stamp: string | null;
  /** Until this time, another change could leave the same stamp. */
  settlesAt: number;
}

const GONE = new Set(["ENOENT", "ENOTDIR", "ELOOP"]);
export const CLOCK_TICK_MS = 20;
const COARSE_CLOCK_TICK_MS = 2000;
const SNIFF_BYTES = 512;

/** A file that vanished, or a link to nowhere, is routine. */
export const isGone = (error: unknown) => GONE.has((error as NodeJS.ErrnoException).code ?? "");

export const unreadable = (path: string, error: unknown): SyncProblem => ({
  code: "unreadable_file",
  path,
  line: null,
  detail: messageOf(error),
});

export const inodeOf = (stamp: string | null | undefined) => stamp?.split(" ", 1)[0];

export function discover(roots: Root[]): { files: SourceFile[]; problems: SyncProblem[] } {
  const files = new Map<string, SourceFile>();
  const problems: SyncProblem[] = [];
  const visited = new Set<string>();

  function visit(
    path: string,
    real: string | undefined,
    isFolder: boolean | undefined,
    candidates: Layout[],
  ): void {
    try {
      if (isFolder ?? statSync(path).isDirectory()) walk(path, real ?? realpathSync(path), candidates);
      else add(path, candidates);
    } catch (error) {
      if (!isGone(error)) problems.push(unreadable(path, error));
    }
  }

  function walk(folder: string, real: string, candidates: Layout[]): void {
    const key = `${candidates.map(({ tool }) => tool)} ${real}`;
    if (visited.has(key)) return;
    visited.add(key);
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = folder + sep + entry.name;
      if (entry.isFile()) visit(path, undefined, false, candidates);
      else if (entry.isDirectory()) visit(path, real + sep + entry.name, true, candidates);
      else if (!leadsUpward(path, real)) visit(path, undefined, undefined, candidates);
    }
  }

  function add(path: string, candidates: Layout[]): void {
    if (!candidates.some((layout) => layout.classify(path))) return;
    const stats = statSync(path);
    // Opening a FIFO would wait for a writer.
    if (!stats.isFile()) return;
    const layout =
      candidates.length === 1
        ? candidates[0]
        : candidates.find((one) => one.claims(path, () => readStart(path)));
    const role = layout?.classify(path);
    if (layout && role) files.set(path, describe(path, layout.tool, role, stats));
  }

  for (const { path, tool } of roots) {
    visit(path, undefined, undefined, tool ? layouts.filter((layout) => layout.tool === tool) : layouts);
  }
  for (const file of files.values()) {
    if (file.yieldsTo && files.has(file.yieldsTo)) files.delete(file.path);
    const companion = file.companion && files.get(file.companion);
    if (!companion) continue;
    file.stamp += ` ${companion.stamp}`;
    file.settlesAt = Math.max(file.settlesAt, companion.settlesAt);
  }
  return { files: [...files.values()], problems };
}

function describe(path: string, tool: Tool, role: FileRole, stats: Stats): SourceFile {
  // Whole milliseconds, on which Bun and Deno agree.
  const [modified, changed] = [Math.floor(stats.mtimeMs), Math.floor(stats.ctimeMs)];
  const tick = stats.ctimeMs % 1000 === 0 ? COARSE_CLOCK_TICK_MS : CLOCK_TICK_MS;
  return {
    ...role,
    path,
    tool,
    size: stats.size,
    createdAt: stats.birthtimeMs || modified,
    modifiedAt: modified,
    stamp: `${stats.ino} ${stats.size} ${modified} ${changed}`,
    settlesAt: changed > Date.now() + tick ? 0 : changed + tick,
  };
}

/** A link to a folder above itself is a loop, and would lead out of the agent's folder too. */
function leadsUpward(link: string, realFolder: string): boolean {
  try {
    const target = realpathSync(link);
    return (realFolder + sep).startsWith(target.endsWith(sep) ? target : target + sep);
  } catch {
    return false;
  }
}

function readStart(path: string): string {
  const start = Buffer.alloc(SNIFF_BYTES);
  const descriptor = openSync(path, "r");
  try {
    return start.toString("utf8", 0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}
