// What scripts written for upstream Decant rely on. docs/commands.md lists the fields that are left out.
import { afterAll, beforeAll, expect, test } from "vitest";
import { claude } from "../support/records.ts";
import { World } from "../support/world.ts";

const SUMMARY = {
  number:
    "id message_count total_input_tokens total_output_tokens estimated_cost_usd compaction_count subagent_count subagent_estimated_cost_usd ingest_issue_count",
  string: "tool source_session_id",
  boolean: "is_user_archived is_archived is_subagent",
  object: "reasoning_effort_levels",
  "string?":
    "title project_path model reasoning_effort started_at ended_at user_state spawn_tool_use_id agent_id agent_type",
  "number?": "parent_session_id spawn_depth context_window_tokens peak_context_tokens",
};
const CALLS = { "number?": "p50_ms p95_ms", "string?": "last_used_at" };
const first = (rows) => rows[0];
const itself = (value) => value;

const SHAPES = [
  ["sync", itself, { number: "scanned ingested skipped issues failed", object: "issues_by_code" }],
  ["ls", first, SUMMARY],
  ["session ls", first, SUMMARY],
  ["session show 1", (detail) => detail.summary, SUMMARY],
  ["show 1", itself, { object: "summary messages subagents totals", "number?": "message_limit" }],
  ["export 1", (detail) => detail.totals, { number: "reply_count tool_call_count" }],
  [
    "show 1",
    (detail) => detail.subagents[0],
    {
      object: "summary messages subagents",
      "string?": "spawn_tool_use_id agent_id agent_type",
      "number?": "spawn_depth",
    },
  ],
  [
    "show 1",
    (detail) => detail.messages[1],
    {
      ...{
        number: "seq",
        string: "role",
        object: "blocks",
        boolean: "is_sidechain is_compact_boundary is_compact_summary",
      },
      ...{
        "string?": "timestamp model compact_trigger",
        "number?": "context_tokens output_tokens compact_pre_tokens",
      },
    },
  ],
  [
    "show 1",
    (detail) => detail.messages[1].blocks[0],
    {
      number: "ordinal",
      string: "block_type",
      "string?": "text tool_name tool_use_id tool_input tool_result",
    },
  ],
  [
    "search walrus",
    first,
    {
      number: "session_id block_id message_seq",
      string: "tool snippet role block_type href",
      "string?": "session_title timestamp project",
    },
  ],
  [
    "stats",
    itself,
    {
      number:
        "sessions messages tool_calls input_tokens output_tokens cache_read_tokens cache_creation_tokens reasoning_tokens estimated_cost_usd",
    },
  ],
  [
    "stats --by day",
    first,
    { string: "key", number: "sessions input_tokens output_tokens reasoning_tokens estimated_cost_usd" },
  ],
  [
    "project ls",
    first,
    {
      number: "id sessions estimated_cost_usd",
      string: "path",
      "string?": "name last_seen_at",
      object: "session_tools",
    },
  ],
  [
    "files",
    first,
    { string: "key", number: "reads edits writes deletes sessions", "string?": "project last_touched_at" },
  ],
  [
    "tool ls",
    first,
    { ...CALLS, string: "tool_name tool_kind", number: "calls errors", "string?": "mcp_server last_used_at" },
  ],
  ["mcp ls", first, { ...CALLS, string: "mcp_server", number: "tools calls errors" }],
  [
    "db info",
    itself,
    {
      string: "path",
      number: "size_bytes schema_version sessions messages tool_calls file_refs freelist_bytes",
    },
  ],
  ["db info --full", itself, { number: "blocks fts_rows text_bytes" }],
];

const world = new World({ isKept: true });

beforeAll(() => {
  const calls = [
    claude.call("c1", "Read", { file_path: "/srv/app/a.ts" }),
    claude.call("c2", "mcp__db__read", {}),
  ];
  world.claude("s", [claude.user("A walrus"), ...calls]);
  world.ok("sync");
  world.subagent("s", "a1", claude.exchange("Dig"));
  world.ok("sync");
});

afterAll(() => world.remove());

test.each(SHAPES)("%s --json has upstream's fields (%#)", (command, pick, shape) => {
  const value = pick(world.json(...command.split(" ")));
  for (const [type, names] of Object.entries(shape)) {
    const allowed = type.endsWith("?") ? [type.slice(0, -1), "null"] : [type];
    for (const name of names.split(" "))
      expect(allowed, name).toContain(value[name] === null ? "null" : typeof value[name]);
  }
});

test.each([
  ["ls", "1\tclaude_code\tA walrus\n"],
  ["ls -q --include-subagents", "2\n1\n"],
  [
    "--format md ls --tool claude_code --model claude-sonnet-4-5 --project /srv/app",
    "1\tclaude_code\tA walrus\n",
  ],
  ["search walrus", "1\tA [walrus]\n"],
  ["stats", /^sessions: {3}1\nmessages: {3}5\n/],
  ["stats --by model", "claude-sonnet-4-5\t1\n"],
  ["project ls", "1\tproject\t/srv/app\tclaude_code\t1\t0.00\t2026-03-10T12:00:00.000Z\n"],
  ["files", "a.ts\t1\n"],
  ["tool stats", "Read\t1\nmcp__db__read\t1\n"],
  ["mcp stats", "db\t1\n"],
  ["show 1", /^# A walrus\n/],
  [
    "db info",
    /^path: {7}\/.*\nsize_bytes: \d+\nschema: {5}v\d+\nsessions: {3}2\nmessages: {3}5\ntool_calls: 2\n/,
  ],
  ["--format json mcp stats", /^\[\n {2}\{\n {4}"mcp_server"/],
])("%s prints upstream's rows into a pipe", (command, expected) => {
  expect(world.ok(...command.split(" "))).toEqual(
    typeof expected === "string" ? expected : expect.stringMatching(expected),
  );
});

test.each([
  ["show 99", 1],
  ["export 99 --json", 1],
  ["export", 2],
  ["export --all", 2],
  ["search", 2],
  ["ls --limit x", 2],
  ["stats --by x", 2],
  ["files --op x", 2],
])("%s exits %d with one error on stderr", (command, code) => {
  expect(world.run(command.split(" "))).toEqual({
    code,
    stdout: "",
    stderr: expect.stringMatching(/^error: .*\n$/),
  });
});

test("--no-sync and DECANT_NO_SYNC, even empty, read the archive as it is", () => {
  const fresh = new World();
  fresh.claude("s", claude.exchange("One"));
  expect(fresh.ok("ls", "--no-sync")).toBe("");
  expect(fresh.run(["ls"], { env: { DECANT_NO_SYNC: "" } }).stdout).toBe("");
  expect(fresh.ok("ls", "-q")).toBe("1\n");
});
