// Damaged records through a real sync and every command that reads them afterwards.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { completeErasure, setSessionUserState } from "../../src/lifecycle/state.ts";
import { checkArchive } from "../../src/query/check.ts";
import { readFileUsage } from "../../src/query/files.ts";
import { listProjects, readByDimension } from "../../src/query/stats.ts";
import { readMcpUsage } from "../../src/query/tools.ts";
import { AGENTS } from "../support/agents.ts";
import { filesUnder } from "../support/contents.ts";
import { seeded, withCore } from "../support/core.ts";
import { claude, codex, START } from "../support/records.ts";
import { World } from "../support/world.ts";

const event = (payload) => codex.line("event_msg", payload);
const item = (payload) => codex.line("response_item", payload);
const conversation = (agent) => [
  ...[
    ...agent.turn("walrus", "narwhal", 1),
    ...agent.toolUse("c1", "mcp__a__b", { file_path: "a.ts" }, "walrus"),
  ],
  ...[...agent.reasoning("walrus"), ...agent.injected(), ...agent.compaction(), ...agent.image("AAAA")],
];
const usage = {
  cache_creation_input_tokens: 9,
  cache_creation: { ephemeral_1h_input_tokens: 4 },
  speed: "fast",
};
const CLAUDE = [
  ...[
    ...conversation(AGENTS.claude_code),
    ...claude.spawn("c2", "a1"),
    ...claude.forkOf("r", [claude.user("x")]),
  ],
  claude.call("c3", "Read", { file_path: "/srv/app/a.ts" }, { usage, effort: "high", gitBranch: "main" }),
  claude.result("c3", [{ type: "text", text: "<persisted-output> /r/tool-results/out.txt" }]),
  claude.user("walrus", { sessionId: "r", agentId: "a1", isSidechain: true, uuid: "leaf" }),
  { type: "summary", summary: "walrus", leafUuid: "leaf" },
  { type: "custom-title", customTitle: "walrus" },
  { type: "attachment", attachment: { type: "queued_command", prompt: "walrus" } },
  { type: "progress", parentToolUseID: "c2", data: { type: "agent_progress", agentId: "a1" } },
];
const CODEX = [
  ...[
    ...conversation(AGENTS.codex),
    codex.header("t1"),
    codex.childHeader("t2", "t1"),
    { id: "t3", timestamp: START },
  ],
  item({ type: "custom_tool_call", name: "apply_patch", call_id: "c2", input: "*** Add File: a.ts" }),
  item({ type: "function_call", name: "spawn_agent", namespace: "mcp__a", call_id: "c3", arguments: "{}" }),
  item({
    type: "function_call_output",
    call_id: "c3",
    output: '{"agent_id":"t2","metadata":{"exit_code":1}}',
  }),
  ...[
    event({ type: "exec_command_end", call_id: "c1", exit_code: 1 }),
    codex.message("user", "walrus").payload,
  ],
  event({ type: "thread_settings_applied", service_tier: "priority" }),
];
const FILES = {
  "claude/projects/p/r.jsonl": CLAUDE,
  "claude/projects/p/other.jsonl": CLAUDE,
  "claude/projects/p/agent-a2.jsonl": CLAUDE,
  "claude/projects/p/r/subagents/agent-a1.jsonl": CLAUDE,
  "claude/projects/p/r/subagents/agent-a1.meta.json": [
    { agentType: "x", description: "walrus", toolUseId: "c2", parentAgentId: "a2" },
  ],
  "claude/projects/p/r/tool-results/out.txt": CLAUDE,
  "codex/sessions/rollout-1.jsonl": CODEX,
  "codex/sessions/rollout-00000000-0000-4000-8000-000000000002.jsonl": CODEX,
  "codex/session_index.jsonl": [{ id: "t1", thread_name: "walrus" }],
};

const ODD_TEXT = [
  ...[
    "",
    "\0",
    "a\0b",
    "\ud800",
    "x\udc00",
    "__proto__",
    "constructor",
    "../..",
    "-",
    "'",
    '"',
    "\\",
    "é".repeat(5000),
    "😀".repeat(2049),
  ],
  ...[
    "0000-01-01",
    "+275760-09-13T00:00:00Z",
    "9999-12-31T23:59:59.999Z",
    "1970-01-01T00:00:00Z",
    "1",
    "null",
    "{",
    "r",
    "a1",
    "t1",
    "t2",
  ],
];
const oddValue = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom(...ODD_TEXT) },
  {
    weight: 2,
    arbitrary: fc.constantFrom(undefined, null, true, -1, 0.5, 1e10, 1e300, [], {}, [null], [[]], {
      toString: 1,
    }),
  },
  fc.string({ unit: "binary" }),
  fc.jsonValue({ maxDepth: 2 }),
);

/** Replaces the value at one of the record's paths. */
function mutate(record, [choice, value]) {
  const copy = JSON.parse(JSON.stringify(record));
  const slots = (node) =>
    typeof node === "object" && node
      ? Object.keys(node).flatMap((key) => [[node, key], ...slots(node[key])])
      : [];
  const all = slots(copy);
  const [node, key] = all[choice % all.length] ?? [{}, ""];
  node[key] = value;
  return copy;
}

const lineFrom = (templates) =>
  fc.oneof(
    {
      weight: 15,
      arbitrary: fc
        .tuple(
          fc.constantFrom(...templates),
          fc.array(fc.tuple(fc.noBias(fc.nat(1000)), oddValue), { maxLength: 3 }),
        )
        .map(([record, changes]) => Buffer.from(`${JSON.stringify(changes.reduce(mutate, record))}\n`)),
    },
    fc.uint8Array({ maxLength: 20 }).map((bytes) => Buffer.from(bytes)),
  );

const contents = fc.record(
  Object.fromEntries(
    Object.entries(FILES).map(([path, templates]) => [
      path,
      fc
        .array(lineFrom(templates), { minLength: 1, maxLength: templates.length * 2 - 1, size: "max" })
        .map((lines) => Buffer.concat(lines)),
    ]),
  ),
);

test("damaged transcripts are synced, read, exported and deleted, and leave a sound archive", async () => {
  const survives = (files) =>
    withCore(async (core, world) => {
      const { archive } = core;
      for (const [path, bytes] of Object.entries(files)) world.write(join(world.home, path), bytes);
      expect((await core.sync()).problems.filter(({ code }) => code !== "unparsed_line")).toEqual([]);
      expect((await core.sync()).ingested).toBe(0);
      const sessions = await core.sessions();
      const ids = sessions.map(({ id }) => id);
      for (const { id, message_count } of sessions)
        expect((await core.show(id)).messages).toHaveLength(message_count);
      for (const query of ["walrus", '"a b"', "-"]) await core.search(query);
      for (const read of [listProjects, readFileUsage, readMcpUsage, (db) => readByDimension(db, "day")])
        await archive.read(read);
      expect(Number.isFinite((await core.totals()).estimated_cost_usd ?? 0)).toBe(true);
      await core.export(ids, "md", join(world.home, "md"));
      for (const path of await core.export(ids, "json", join(world.home, "json")))
        JSON.parse(readFileSync(path, "utf8"));
      await core.export(ids, "jsonl", join(world.home, "out"));
      for (const [path, bytes] of Object.entries(filesUnder(join(world.home, "out"))))
        expect(bytes.equals(files[path]), path).toBe(true);

      for (let left = sessions; left.length > 0; left = await core.sessions()) {
        expect((await checkArchive(archive)).problems).toEqual([]);
        await archive.write((db) => setSessionUserState(db, [left[0].id], "deleted"));
        await completeErasure(archive);
      }
      expect((await checkArchive(archive)).problems).toEqual([]);
      expect(world.filesHolding("walrus")).toEqual([]);
    });
  await fc.assert(fc.asyncProperty(contents, survives), { ...seeded(15), endOnFailure: true });
});

// Work that grew with the square of these lengths would outlast the test.
test("long runs of awkward text stop no command", () => {
  const world = new World();
  const RUNS = [
    "<cwd>",
    "<command-name>",
    " ",
    "-",
    "`",
    "\\",
    "<",
    "_",
    "a ",
    "\u0301\u0316\u20d0\u0e38",
    "\uff9e\u0323",
    "\x1b[1;",
    "ß ",
    "/tool-results/ ",
  ];
  for (const [at, run] of RUNS.entries()) {
    const text = `${run.repeat(400_000 / run.length)} walrus`;
    const legacy = codex.message("user", `<environment_context>${text}`).payload;
    world.claude(`s${at}`, [claude.user(text), claude.result("c1", `<persisted-output>${text}`)]);
    world.codex(`t${at}`, [{ id: `t${at}`, timestamp: START }, legacy]);
  }
  expect(world.json("search", "walrus", "--limit", 0)).toHaveLength(3 * RUNS.length);
  for (const query of ['"- b"', '"` b"', `"${"a ".repeat(20)}walrus b"`, "„".repeat(4096)])
    expect(world.json("search", query)).toEqual([]);
  world.ok("export", "--all", "--out", "out");
});
