// stats, project ls, files, tool stats and mcp stats.
import { expect, test } from "vitest";
import { claude, codex, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

const at = (ms) => ({ timestamp: new Date(Date.UTC(2026, 2, 10, 12) + ms).toISOString() });

test("stats count subagents' tokens but not their sessions, by local day, and leave archived sessions out", () => {
  const world = new World();
  world.claude("late-session", claude.exchange("One", "A", { timestamp: "2026-03-10T23:30:00Z" }));
  world.subagent("late-session", "a1", claude.exchange("Dig", "B", { timestamp: "2026-03-10T23:40:00Z" }));
  world.claude("other-session", claude.exchange("Two", "C", { cwd: "/srv/other" }));
  const rows = (...args) =>
    world.json("stats", ...args).map((row) => [row.key, row.sessions, row.input_tokens]);
  expect(rows("--by", "project")).toEqual([
    ["/srv/app", 1, 20],
    ["/srv/other", 1, 10],
  ]);
  expect(rows("--by", "day")).toEqual([["2026-03-10", 2, 30]]);
  world.env.TZ = "Asia/Tokyo";
  expect(rows("--by", "day")).toEqual([
    ["2026-03-10", 1, 10],
    ["2026-03-11", 1, 20],
  ]);
  expect(rows("--by", "tool", "--from", "2026-03-11")).toEqual([["claude_code", 1, 20]]);
  world.ok("archive", "late-session");
  expect(rows("--by", "model")).toEqual([["claude-sonnet-4-5", 1, 10]]);
  expect(rows("--by", "model", "--include-archived")).toEqual([["claude-sonnet-4-5", 2, 30]]);
  expect(world.json("project", "ls")).toMatchObject([{ path: "/srv/other", name: "other", sessions: 1 }]);
});

test("a model without a known price has an unknown cost, not zero", () => {
  const world = new World();
  world.claude("s", [claude.assistant("A", { model: "mystery" })]);
  for (const row of [world.json("stats"), world.json("stats", "--by", "model")[0], world.json("ls")[0]])
    expect(row).toMatchObject({ estimated_cost_usd: null, unpriced_requests: 1 });
  for (const args of [["stats"], ["show", 1], ["project", "ls"]])
    expect(world.ok(...args)).toContain("unknown");

  world.claude("priced", [claude.assistant("B")]);
  expect(world.json("stats").estimated_cost_usd).toBeCloseTo(0.000105, 9);
  expect(world.run(["stats"]).stderr).toContain("leaves out 1 request");
});

test("files counts each operation once, by path within the project or by extension", () => {
  const [world, id] = [new World(), newId()];
  const touch = (name, file_path) => claude.call(newId(), name, { file_path });
  const calls = [
    ...[touch("Read", "/srv/app/a.ts"), touch("Edit", "/srv/app/a.ts"), touch("Write", "/srv/app-2/B.TS")],
    ...[touch("Read", "/srv/app/.gitignore"), touch("Read", "/srv/app/v1.2/Makefile")],
  ];
  world.claude("s", calls);
  world.claude("fork", claude.forkOf("s", calls.slice(0, 1)));
  const input = "*** Begin Patch\n*** Update File: a.ts\n*** Delete File: old.md\n*** End Patch";
  const patch = codex.line("response_item", {
    type: "custom_tool_call",
    name: "apply_patch",
    call_id: "c1",
    input,
  });
  world.codex(id, [codex.header(id), patch]);
  const rows = (...args) =>
    world
      .json("files", ...args)
      .map((row) => [row.key, row.reads, row.edits, row.writes, row.deletes].join(" "));
  expect(rows()).toEqual([
    "a.ts 1 2 0 0",
    ".gitignore 1 0 0 0",
    "/srv/app-2/B.TS 0 0 1 0",
    "old.md 0 0 0 1",
    "v1.2/Makefile 1 0 0 0",
  ]);
  expect(rows("--group", "ext")).toEqual(["ts 1 2 1 0", "(none) 2 0 0 0", "md 0 0 0 1"]);
  expect(rows("--op", "delete")).toEqual(["old.md 0 0 0 1"]);
});

test("tool and MCP statistics give calls, errors and durations, and count a fork's copies once", () => {
  const world = new World();
  const use = (name, ms, is_error = false, id = newId()) => [
    claude.call(id, name, {}, at(0)),
    claude.result(id, "x", { is_error, ...at(ms) }),
  ];
  const records = [
    ...use("Bash", 10),
    ...use("Bash", 30, true),
    ...use("Bash", 900),
    ...use("mcp__db__read", 5),
    ...use("mcp__db__write", 7),
  ];
  world.claude("s", records);
  world.claude("fork", claude.forkOf("s", records));
  expect(world.json("tool", "stats", "--errors-only")).toMatchObject([
    {
      tool_name: "Bash",
      tool_kind: "builtin",
      mcp_server: null,
      calls: 3,
      errors: 1,
      p50_ms: 30,
      p95_ms: 900,
    },
  ]);
  expect(world.json("mcp", "stats")).toEqual([
    { mcp_server: "db", tools: 2, calls: 2, errors: 0, p50_ms: 5, p95_ms: 7, last_used_at: at(0).timestamp },
  ]);
});

test.each([
  [
    "America/New_York",
    ["2026-03-08T04:59", "2026-03-09T03:59", "2026-03-09T04:00", "2026-11-02T04:59"],
    ["2026-03-07", "2026-03-08", "2026-03-09", "2026-11-01"],
  ],
  // Its clocks go back from midnight to 23:00, at 03:00 UTC.
  [
    "America/Santiago",
    ["2026-04-05T02:59", "2026-04-05T03:00", "2026-04-05T04:00"],
    ["2026-04-04", "2026-04-04", "2026-04-05"],
  ],
  ["Asia/Kathmandu", ["2026-03-10T18:14", "2026-03-10T18:15"], ["2026-03-10", "2026-03-11"]],
])("days in %s follow its clocks", (zone, times, days) => {
  const world = new World();
  world.env.TZ = zone;
  for (const [at, time] of times.entries())
    world.claude(`s${at}`, claude.exchange("Hi", "Done.", { timestamp: `${time}:00.000Z` }));
  const counted = world
    .json("stats", "--by", "day")
    .flatMap(({ key, sessions }) => Array(sessions).fill(key));
  expect(counted.sort()).toEqual(days);
});

test("a day of the statistics is the day that the filters mean, however TZ is spelt", () => {
  const world = new World();
  world.env.TZ = "CST-8";
  world.claude("s", claude.exchange("Hi", "Done.", { timestamp: "2026-03-08T20:00:00.000Z" }));
  const [{ key }] = world.json("stats", "--by", "day");
  expect(world.sourceIds("--from", key, "--to", key)).toEqual(["s"]);
});

test("a project's subagents count for it, wherever they worked", () => {
  const world = new World();
  world.claude("root", claude.exchange("Go"));
  world.subagent("root", "a1", claude.exchange("zebra", "Done.", { cwd: "/srv/worktrees/x" }));
  const project = ["--project", "/srv/app"];
  expect(world.json("stats", ...project)).toMatchObject({ sessions: 1, input_tokens: 20 });
  expect(world.json("search", "zebra", ...project)).toHaveLength(1);
  expect(world.sourceIds("--contains", "zebra", ...project)).toEqual(["agent-a1@root"]);
  expect(world.sourceIds("--project", "/srv/worktrees")).toEqual(["agent-a1@root"]);
});

test("a failed Codex script is an error", () => {
  const world = new World();
  const call = (call_id, text) => [
    codex.line("response_item", { type: "custom_tool_call", name: "exec", call_id, input: "run()" }),
    codex.line("response_item", {
      type: "custom_tool_call_output",
      call_id,
      output: [{ type: "input_text", text }],
    }),
  ];
  world.codex("t", [
    codex.header("t"),
    ...call("a", "Script failed\nWall time 0.2 seconds\n"),
    ...call("b", "Script completed\nWall time 0.1 seconds\n"),
  ]);
  expect(world.json("tool", "stats")).toMatchObject([{ tool_name: "exec", calls: 2, errors: 1 }]);
});
