import { join } from "node:path";
import { expect, test } from "vitest";
import { claude, codex, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

const CLAUDE_FOLDERS = [
  ".claude/projects",
  ".config/claude/projects",
  "xdg/claude/projects",
  "config/projects",
  "ours",
  "flag",
];
const CODEX_FOLDERS = [".codex", "codex-home", "our-codex"];

/** Every candidate folder holds one session, whose title is the folder. */
function foldersRead(variables, ...flags) {
  const world = new World();
  for (const folder of CLAUDE_FOLDERS)
    world.write(join(world.home, folder, "p", `${newId()}.jsonl`), claude.exchange(folder));
  for (const folder of CODEX_FOLDERS) {
    const id = newId();
    world.write(join(world.home, folder, "sessions", `rollout-${id}.jsonl`), [
      codex.header(id),
      ...codex.turn(folder),
    ]);
  }
  delete world.env.DECANT_CLAUDE_DIR;
  delete world.env.DECANT_CODEX_DIR;
  Object.assign(world.env, variables);
  world.ok("sync", ...flags);
  return world
    .sessions("--no-sync")
    .map(({ title }) => title)
    .sort();
}

test.each([
  [{}, [], [".claude/projects", ".codex", ".config/claude/projects"]],
  [
    { CLAUDE_CONFIG_DIR: "", CODEX_HOME: "", DECANT_CODEX_DIR: "" },
    [],
    [".claude/projects", ".codex", ".config/claude/projects"],
  ],
  [
    { CLAUDE_CONFIG_DIR: "~/config", XDG_CONFIG_HOME: "~/xdg", CODEX_HOME: "codex-home" },
    [],
    ["codex-home", "config/projects", "xdg/claude/projects"],
  ],
  [
    { CLAUDE_CONFIG_DIR: "config", DECANT_CLAUDE_DIR: "ours", DECANT_CODEX_DIR: "our-codex" },
    [],
    ["our-codex", "ours"],
  ],
  [
    { DECANT_CLAUDE_DIR: "ours" },
    ["--claude-dir", "flag", "--codex-dir", "our-codex"],
    ["flag", "our-codex"],
  ],
  [{}, ["--path", "flag", "--path", "codex-home"], ["codex-home", "flag"]],
])("with %j and %j, sync reads %j", (variables, flags, expected) => {
  expect(foldersRead(variables, ...flags)).toEqual(expected);
});

test("a renamed rollout given by --path is still read as Codex's", () => {
  const [world, id] = [new World(), newId()];
  world.ok(
    "sync",
    "--path",
    world.write(join(world.home, "saved.jsonl"), [codex.header(id), ...codex.turn("One")]),
  );
  expect(world.sessions()).toMatchObject([{ tool: "codex", source_session_id: id }]);
});

test("with no transcripts, sync says where it looked", () => {
  const world = new World();
  expect(world.run(["sync"])).toMatchObject({ code: 0, stderr: expect.stringContaining(world.claudeDir) });
});

test.each(["--path", "--claude-dir"])("%s must exist", (flag) => {
  expect(new World().run(["sync", flag, "nowhere"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("nowhere"),
  });
});

test("Codex's inner folder stands for its home", () => {
  const world = new World();
  const id = newId();
  world.codex(id, [codex.header(id), ...codex.turn("Hello")]);
  world.write(join(world.codexDir, "session_index.jsonl"), [{ id, thread_name: "Named" }]);
  world.env.DECANT_CODEX_DIR = join(world.codexDir, "sessions");
  expect(world.sessions()).toMatchObject([{ title: "Named" }]);
});
