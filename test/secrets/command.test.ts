import { describe, expect, test } from "vitest";
import {
  addSession,
  namesOf,
  remove,
  sorted,
  subagentId,
  summaryOf,
  writeSpill,
} from "../support/lifecycle.ts";
import { hasRealTranscripts, sourcesOf } from "../support/real-transcripts.ts";
import { claude, codex, newId } from "../support/records.ts";
import { World } from "../support/world.ts";
import { madeUpCredentials } from "./credentials.ts";

const CREDENTIALS = madeUpCredentials();
const TOKEN = CREDENTIALS.find(({ kind }) => kind === "github-token");
const item = (payload) => codex.line("response_item", payload);

const PLACES = {
  "Claude prompts": (text) => claude.user(text),
  "Claude tool inputs": (text, id) => claude.call(id, "Bash", { command: text }),
  "Claude tool results": (text, id) => claude.result(id, text),
  "Codex prompts": (text) => codex.message("user", text),
  "Codex tool inputs": (cmd, call_id) =>
    item({ type: "function_call", name: "shell", call_id, arguments: JSON.stringify({ cmd }) }),
  "Codex tool results": (output, call_id) => item({ type: "function_call_output", call_id, output }),
};

test.each(Object.keys(PLACES))(
  "every kind is found in %s, at its message, and never printed whole",
  (place) => {
    const world = new World();
    const id = newId();
    const records = CREDENTIALS.map(({ text }, at) =>
      PLACES[place](`Use this:\n${text}\nand go on`, `call-${at}`),
    );
    if (place.startsWith("Codex")) world.codex(id, [codex.header(id), ...records]);
    else world.claude(id, records);
    const findings = world.json("secrets");
    expect(findings).toEqual(
      CREDENTIALS.map(({ kind }, at) => ({
        kind,
        masked: expect.any(String),
        session_id: 1,
        message_seq: at,
        count: 1,
      })),
    );
    const { stdout, stderr } = world.run(["secrets"]);
    expect(stderr).toContain("Rotate them");
    const printed = stdout + stderr + JSON.stringify(findings);
    expect(CREDENTIALS.filter(({ value }) => printed.includes(value.slice(-12)))).toEqual([]);
  },
);

test("repeats are grouped, archived sessions and side files are covered, and filters narrow the scan", () => {
  const world = new World();
  const [repeating, spilling] = [addSession(world), addSession(world, "Hello", { cwd: "/srv/other" })];
  world.append(repeating.path, claude.exchange(TOKEN.text, TOKEN.text));
  writeSpill(world, spilling.id, "out.txt", TOKEN.text);
  world.ok("archive", repeating.id);
  expect(world.json("secrets", "--project", "/srv/app")).toMatchObject([
    { session_id: summaryOf(world, repeating.id).id, message_seq: 2, count: 2 },
  ]);
  expect(world.json("secrets", "--project", "/srv/other")).toMatchObject([{ message_seq: null, count: 1 }]);
});

test("a scan stores nothing", async () => {
  const world = new World();
  world.append(addSession(world).path, claude.exchange(TOKEN.text));
  world.ok("sync");
  const version = () => world.sql("pragma wal_checkpoint(passive)");
  const [before, holders] = [await version(), world.filesHolding(TOKEN.value)];
  expect(world.json("secrets")).toHaveLength(1);
  expect([await version(), world.filesHolding(TOKEN.value)]).toEqual([before, holders]);
});

test("--has-secret selects the sessions that hold one, and deleting them leaves none", () => {
  const world = new World();
  const [leaking, parent] = [addSession(world, TOKEN.text).id, addSession(world).id];
  world.subagent(parent, "a1", [claude.result("call-1", TOKEN.text)]);
  const holders = sorted(leaking, subagentId("a1", parent));
  expect(world.sourceIds("--has-secret")).toEqual(holders);
  expect(namesOf(remove(world, "--has-secret").sessions)).toEqual(holders);
  expect([world.json("secrets"), world.sourceIds()]).toEqual([[], [parent]]);
  expect(world.filesHolding(TOKEN.value.slice(4))).toEqual([]);
});

test.each([
  [["delete", "--has-secret"], TOKEN.value],
  [["rules", "add", "delete", "--has-secret"], TOKEN.value],
  [["archive", "--contains", "my pin"], "my pin"],
])("the plan of %j does not print it from a title", (command, secret) => {
  const world = new World();
  addSession(world, `Use ${secret} here`);
  world.ok("sync");
  expect(world.ok(...command, "--dry-run")).toContain("Use ******** here");
});

describe.skipIf(!hasRealTranscripts)("the real transcripts", () => {
  test.each(["claude-code-log", "spotter", "irrlicht"])("of %s raise no alarm", (set) => {
    const world = new World();
    Object.assign(world.env, sourcesOf(set));
    expect(world.json("secrets")).toEqual([]);
    expect(world.sessions("--no-sync").length).toBeGreaterThan(10);
  });
});

test("finds a credential in a title that another file gave, once, and a rule takes its session", () => {
  const world = new World();
  const thread = newId();
  world.codex(thread, [codex.header(thread), ...codex.turn("Hello")]);
  world.claude("own", [...claude.exchange("Hello"), { type: "custom-title", customTitle: TOKEN.text }]);
  world.ok("rules", "add", "keep", "--tool", "claude_code", "--yes");
  world.ok("rules", "add", "delete", "--has-secret", "--yes");
  expect(world.json("sync").deleted_by_rule).toEqual([]);
  world.write(`${world.codexDir}/session_index.jsonl`, [{ id: thread, thread_name: TOKEN.text }]);
  expect(world.json("secrets")).toMatchObject(Array(2).fill({ message_seq: null, count: 1 }));
  expect(world.sourceIds("--has-secret")).toEqual([thread, "own"]);
  world.ok("sync");
  expect(world.sourceIds()).toEqual(["own"]);
});

test("finds a credential in a summary that a custom title hides", () => {
  const world = new World();
  const records = [...claude.exchange("Hello"), { type: "custom-title", customTitle: "Plain" }];
  world.claude("named", records);
  world.ok("rules", "add", "delete", "--has-secret", "--yes");
  expect(world.json("sync").deleted_by_rule).toEqual([]);
  world.claude("summaries", [{ type: "summary", summary: TOKEN.text, leafUuid: records[1].uuid }]);
  expect([world.sourceIds("--has-secret"), world.sourceIds("--contains", TOKEN.value)]).toEqual([
    ["named"],
    ["named"],
  ]);
  expect(world.json("sync").deleted_by_rule).toEqual([1]);
});

test("the preview of an imported rule does not print a credential from a title", () => {
  const [world, other] = [new World(), new World()];
  addSession(world, `Use ${TOKEN.value} here`);
  world.ok("sync");
  other.ok("rules", "add", "delete", "--has-secret", "--yes");
  const file = world.write(`${world.home}/state.json`, other.ok("state", "export"));
  expect(world.ok("state", "import", file, "--dry-run")).toContain("Use ******** here");
});
