// What the reading commands print into a terminal and a pipe.
import { spawnSync } from "node:child_process";
import stringWidth from "string-width";
import { describe, expect, test } from "vitest";
import { claude } from "../support/records.ts";
import { World } from "../support/world.ts";

const LISTS = [
  "ls",
  "search walrus",
  "stats --by project",
  "stats --by model",
  "project ls",
  "files",
  "tool stats",
  "mcp stats",
];
const ESCAPE = "\x1b";

/** Runs a shell line in which `decant` is the program under test. */
const shellLine = (world, line) =>
  `decant() { ${world.runtime.map((word) => `'${word}'`).join(" ")} "$@"; }; ${line}`;

function inTerminal(world, command, { columns = 80, env = { NO_COLOR: "1" } } = {}) {
  // Beforehand, since a slow sync draws a progress bar.
  const line = shellLine(world, `stty cols ${columns}; decant sync -q 2>/dev/null; decant ${command}`);
  const options = { env: { ...world.env, PAGER: "", TERM: "xterm", ...env }, encoding: "utf8" };
  const { status, stdout } = spawnSync("script", ["-qec", line, "/dev/null"], options);
  expect(status, stdout).toBe(0);
  return stdout.replaceAll("\r\n", "\n");
}

/** The text is the title, a prompt, a tool's name, input and output, a file, the model and the project. */
function worldSaying(text) {
  const world = new World();
  const fields = { cwd: text, model: text };
  world.claude("s", [
    ...[
      claude.user(`${text} walrus`, fields),
      claude.call("c1", `mcp__${text}__x`, { text }, fields),
      claude.result("c1", text),
    ],
    ...[claude.call("c2", "Read", { file_path: text }, fields), { type: "ai-title", aiTitle: text }],
  ]);
  world.ok("sync");
  return world;
}

describe("in a pipe", () => {
  test("terminal escapes come out as text", () => {
    const world = worldSaying(`a${ESCAPE}]0;x\x07${ESCAPE}[2J\x9b\u202e\r\tb`);
    for (const command of [...LISTS, "show 1", "export 1", "show 1 --json", "ls --json"]) {
      const output = world.ok(...command.split(" "));
      expect(output, command).not.toBe("");
      for (const control of [ESCAPE, "\x07", "\x9b", "\u202e", "\r"])
        expect(output, command).not.toContain(control);
    }
    expect(world.ok("ls").split(/[\t\n]/)).toHaveLength(4);
  });

  test("a spreadsheet formula comes out as text", () => {
    const world = worldSaying("=1+1");
    for (const command of LISTS) expect(world.ok(...command.split(" ")), command).not.toMatch(/(^|\t)=/m);
    expect(world.ok("ls")).toBe("1\tclaude_code\t'=1+1\n");
    expect(world.json("ls")[0].title).toBe("=1+1");
  });

  test("a reader that stops early causes no error", () => {
    const world = new World();
    for (let at = 0; at < 60; at++)
      world.claude(`s${at}`, [
        claude.user("x".repeat(200_000)),
        { type: "ai-title", aiTitle: "y".repeat(4000) },
      ]);
    for (const command of ["ls --limit 0", "show 1", "export 1 --as jsonl"]) {
      const line = shellLine(world, `set -o pipefail; decant ${command} | head -c 1`);
      const { status, stdout, stderr } = spawnSync("bash", ["-c", line], {
        env: world.env,
        encoding: "utf8",
      });
      expect([status, stdout.length, stderr]).toEqual([0, 1, ""]);
    }
  });

  test("a list cut by --limit says so on stderr, and --limit 0 lifts it", () => {
    const world = new World();
    for (const name of ["a", "b"]) world.claude(name, [claude.user("walrus"), claude.call(name, name, {})]);
    for (const command of [
      ["ls", "-q"],
      ["search", "walrus"],
      ["tool", "stats"],
    ]) {
      expect(world.run([...command, "--limit", 1])).toMatchObject({
        stdout: expect.stringMatching(/^.+\n$/),
        stderr: expect.stringContaining("first 1"),
      });
      for (const limit of [0, 2])
        expect(world.run([...command, "--limit", limit])).toMatchObject({
          stdout: expect.stringMatching(/^.+\n.+\n$/),
          stderr: "",
        });
    }
  });
});

// The terminal comes from util-linux's `script`.
describe.skipIf(process.platform !== "linux")("in a terminal", () => {
  test("terminal escapes come out as text", () => {
    const world = worldSaying(`a${ESCAPE}]0;x\x07${ESCAPE}[2J b`);
    for (const command of [...LISTS, "show 1", "show 1 --full", "export 1 --as jsonl"])
      expect(inTerminal(world, command), command).not.toContain(ESCAPE);
  });

  test.each([80, 140])("wide text fits %d columns, and a match stays in view", (columns) => {
    const world = worldSaying("数据库迁移 failed ".repeat(30));
    for (const command of [...LISTS, "show 1"]) {
      const lines = inTerminal(world, command, { columns })
        .split("\n")
        .filter((line) => !line.startsWith("Resume:"));
      expect(Math.max(...lines.map((line) => stringWidth(line))), command).toBeLessThanOrEqual(columns);
    }
    expect(inTerminal(world, "search walrus", { columns })).toContain("[walrus]");
  });

  test("lists have headings and colour, and stats has bars", () => {
    const world = new World();
    world.claude("s", claude.exchange("One"));
    expect(inTerminal(world, "ls")).toMatch(/^ID +STARTED.*TITLE\n 1 {2}2026-03-10 12:00 .*One\n$/);
    expect(inTerminal(world, "ls", { env: {} })).toContain(ESCAPE);
    expect(inTerminal(world, "stats --by tool")).toContain("█████");
  });

  test("show gives roles, times, subagents and the resume command, folds output, and uses the pager", () => {
    const world = new World();
    world.claude("parent-session", [
      claude.user("<command-name>/review</command-name><command-args>it</command-args>"),
      ...[claude.call("c1", "Bash", { command: "seq 6" }), claude.result("c1", "1\n2\n3\n4\n5\n6")],
    ]);
    world.subagent("parent-session", "a1", claude.exchange("Dig"));
    const shown = inTerminal(world, "show parent-session");
    expect(shown).toMatch(
      /Resume: cd \/srv\/app && claude --resume parent-session\nSubagents:\n└─ \d {2}Dig\n/,
    );
    expect(shown).toContain("User  2026-03-10 12:00  #0\n/review it\n");
    expect(shown).toContain(
      "● Bash #1\n  command: seq 6\n  │ 1\n  │ 2\n  │ 3\n  │ 4\n  │ … 2 more lines (--full)\n",
    );
    expect(inTerminal(world, "show parent-session --full")).toContain("│ 6\n");
    expect(inTerminal(world, "show parent-session", { env: { PAGER: "sed s/^/paged/" } })).toMatch(/^paged/);
  });
});
