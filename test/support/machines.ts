import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { World } from "./world.ts";

/** Another machine with the same transcripts, and no archive yet. */
export function twinOf(world) {
  const twin = new World();
  copySources(world, twin);
  return twin;
}

export function copySources(from, to) {
  for (const folder of ["claudeDir", "codexDir"])
    if (existsSync(from[folder])) cpSync(from[folder], to[folder], { recursive: true });
}

let exports = 0;

export function exportOf(world) {
  const path = join(world.home, `state-${++exports}.json`);
  world.ok("state", "export", "--out", path);
  return path;
}

export const carry = (from, to) => to.json("state", "import", exportOf(from), "--yes");

export const stateFile = (world, lists) =>
  world.write(
    join(world.home, "state.json"),
    JSON.stringify({ format: "decant-state", version: 1, ...lists }),
  );

export const idsIn = (entries) => entries.map((entry) => entry.source_session_id).sort();

/** Each file's hash by its name. Only for files that this process does not have open in SQLite. */
export const hashesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder).map((name) => [
      name,
      createHash("sha256")
        .update(readFileSync(join(folder, name)))
        .digest("hex"),
    ]),
  );
