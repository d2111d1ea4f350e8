import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { claude, codex, newId } from "./records.ts";
import { ROOT } from "./runtimes.ts";
import { World } from "./world.ts";

/** An archive with subagents, a half-written line, marks, a lift, tombstones and rules. Its newest session is deleted. */
export function filledWorld(options) {
  const world = new World(options);
  const [parent, shelved, lifted, newest] = [newId(), newId(), newId(), newId()];
  const path = world.claude(parent, [...claude.exchange("quokkaword café"), ...claude.spawn("call1", "a1")]);
  world.append(path, '{"half":');
  world.subagent(parent, "a1", claude.exchange("numbatword"));
  world.codex(shelved, [codex.header(shelved), ...codex.turn("bilbyword")]);
  world.claude(lifted, claude.exchange("wombatword"));
  world.ok("archive", shelved);
  world.ok("delete", lifted, "--yes");
  world.ok("tombstones", "lift", lifted);
  world.ok("rules", "add", "delete", "--project", "/srv/client", "--yes");
  world.claude(newest, claude.exchange("dingoword"));
  world.ok("delete", newest, "--yes");
  return world;
}

/** A world of its own, with a copy of another's archive and no sources. */
export function copyOf(original) {
  const world = new World();
  original.ok("db", "backup", world.db);
  return world;
}

/** This release's migrations and one more, as a later release would have them. */
export function laterRelease(world, statements, name = "later") {
  const folder = join(world.home, name);
  cpSync(join(ROOT, "migrations"), folder, { recursive: true });
  const journalPath = join(folder, "meta", "_journal.json");
  const journal = JSON.parse(readFileSync(journalPath, "utf8"));
  const last = journal.entries.at(-1);
  journal.entries.push({ ...last, idx: last.idx + 1, when: last.when + 1000, tag: "later" });
  writeFileSync(journalPath, JSON.stringify(journal));
  writeFileSync(join(folder, "later.sql"), statements.join(";\n--> statement-breakpoint\n"));
  return folder;
}

export const folderOf = (world) => dirname(world.db);
