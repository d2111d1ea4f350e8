import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { asText, bySourceId, exportedFiles, filesUnder, textsOf } from "../support/contents.ts";
import { claude, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

const inProject = (world, ...names) => join(world.claudeDir, "-srv-app", ...names);
const sidechain = (sessionId, agentId) =>
  claude.exchange("Dig", "Dug.", { sessionId, agentId, isSidechain: true });

describe("files", () => {
  test("a session is named by its file, whatever its records say", () => {
    const world = new World();
    world.claude("named", [
      ...claude.exchange("One", "A", { sessionId: "older" }),
      ...claude.exchange("Two", "B"),
    ]);
    expect(world.sessions()).toMatchObject([{ source_session_id: "named", message_count: 4 }]);
  });

  test("empty files and files without messages are no sessions", () => {
    const world = new World();
    world.claude("empty", []);
    world.claude("notes", [{ type: "file-history-snapshot" }, { type: "last-prompt", lastPrompt: "x" }]);
    expect(world.json("sync")).toMatchObject({ scanned: 2, ingested: 0, issues: 0 });
    expect(world.sessions()).toEqual([]);
  });

  test("a session that moves to another project folder stays one session", () => {
    const [world, records] = [new World(), claude.exchange("One")];
    const path = world.claude("s", records);
    world.ok("sync");
    rmSync(path);
    world.claude("s", [...records, ...claude.exchange("Two", "B", { cwd: "/srv/other" })], {
      project: "-srv-other",
    });
    expect(world.sessions()).toMatchObject([{ id: 1, message_count: 4, project_path: "/srv/app" }]);
    expect(Object.keys(exportedFiles(world))).toEqual(["claude/projects/-srv-other/s.jsonl"]);
  });

  test("times may go backwards or have six decimals, and messages keep the order of their lines", () => {
    const world = new World();
    world.claude("s", [
      claude.user("One", { timestamp: "2026-03-10T12:00:05.123456Z" }),
      claude.assistant("Two", { timestamp: "2026-03-10T12:00:01Z" }),
    ]);
    expect(world.sessions()).toMatchObject([
      { started_at: "2026-03-10T12:00:01.000Z", ended_at: "2026-03-10T12:00:05.123Z" },
    ]);
    expect(textsOf(world, 1)).toEqual(["One", "Two"]);
  });

  test("a prompt typed during a turn is a message, and bookkeeping that repeats it is not", () => {
    const world = new World();
    world.claude("s", [
      claude.user("One"),
      { type: "queue-operation", content: "Also this" },
      { type: "attachment", uuid: newId(), attachment: { type: "queued_command", prompt: "Also this" } },
      { type: "last-prompt", lastPrompt: "Also this" },
    ]);
    expect(textsOf(world, 1)).toEqual(["One", "Also this"]);
  });
});

describe("subagents", () => {
  test("both layouts are read, and an agent id counts only within its root", () => {
    const world = new World();
    for (const root of ["r1", "r2"]) world.claude(root, claude.spawn(`call-${root}`, "a1"));
    world.subagent("r1", "a1", claude.exchange("Nested"));
    world.write(inProject(world, "agent-a1.jsonl"), sidechain("r2", "a1"));
    const sessions = bySourceId(world);
    for (const root of ["r1", "r2"]) {
      expect(sessions[`agent-a1@${root}`]).toMatchObject({
        ...{
          is_subagent: true,
          agent_id: "a1",
          parent_session_id: sessions[root].id,
          spawn_tool_use_id: `call-${root}`,
        },
      });
    }
  });

  test("a sidechain inside the parent's file stays part of it", () => {
    const world = new World();
    world.claude("s", [...claude.exchange("One"), ...claude.exchange("Dig", "Dug.", { isSidechain: true })]);
    expect(world.sessions()).toMatchObject([{ total_input_tokens: 20, subagent_count: 0 }]);
    expect(world.json("show", 1).messages.map((one) => one.is_sidechain)).toEqual([false, false, true, true]);
  });

  test("a progress record links a child whose call has no result yet", () => {
    const world = new World();
    const progress = {
      type: "progress",
      parentToolUseID: "c1",
      data: { type: "agent_progress", agentId: "a1" },
    };
    world.claude("r", [claude.call("c1", "Agent", {}), progress]);
    world.subagent("r", "a1", claude.exchange("Dig"));
    expect(bySourceId(world)["agent-a1@r"].spawn_tool_use_id).toBe("c1");
  });

  test.each(["with its transcript", "before it", "after it"])(
    "a sidecar that comes %s gives type, title and parent",
    (when) => {
      const world = new World();
      world.claude("r", claude.spawn("c1", "a1"));
      world.subagent("r", "a1", [claude.user("Dig"), claude.call("c2", "Agent", {})]);
      const sidecar = { agentType: "Explore", description: "Deeper", toolUseId: "c2", parentAgentId: "a1" };
      const steps = [
        () => world.write(inProject(world, "r/subagents/agent-a2.meta.json"), JSON.stringify(sidecar)),
        () => world.subagent("r", "a2", claude.exchange("Dig deeper")),
      ];
      for (const step of when === "after it" ? steps.toReversed() : steps) {
        step();
        if (when !== "with its transcript") world.ok("sync");
      }
      const sessions = bySourceId(world);
      expect(sessions["agent-a2@r"]).toMatchObject({
        ...{
          agent_type: "Explore",
          title: "Deeper",
          spawn_tool_use_id: "c2",
          spawn_depth: 2,
          message_count: 2,
        },
        parent_session_id: sessions["agent-a1@r"].id,
      });
      expect(exportedFiles(world)["claude/projects/-srv-app/r/subagents/agent-a2.meta.json"]).toBeDefined();
    },
  );

  test("a workflow's agents hang on its call, and its journal is kept but is no session", () => {
    const world = new World();
    world.claude("r", [
      claude.call("c1", "Workflow", {}),
      claude.result("c1", "Started", { toolUseResult: { runId: "wf_1" } }),
    ]);
    world.write(inProject(world, "r/subagents/workflows/wf_1/agent-a1.jsonl"), sidechain("r", "a1"));
    world.write(inProject(world, "r/subagents/workflows/wf_1/journal.jsonl"), [claude.user("A result")]);
    expect(world.sourceIds()).toEqual(["agent-a1@r", "r"]);
    expect(bySourceId(world)["agent-a1@r"].spawn_tool_use_id).toBe("c1");
    expect(asText(exportedFiles(world))).toEqual(
      Object.fromEntries(
        Object.entries(asText(filesUnder(dirname(world.claudeDir)))).map(([path, text]) => [
          `claude/${path}`,
          text,
        ]),
      ),
    );
  });
});

describe("a tool's output saved beside the transcript", () => {
  const preview =
    "<persisted-output>\nSaved to: /home/me/.claude/projects/-srv-app/r/tool-results/b7.txt\n\nPreview: start";
  const records = () => [claude.call("c1", "Bash", {}), claude.result("c1", preview)];

  test.each(["before", "after"])("is shown, found and exported when it comes %s the transcript", (when) => {
    const world = new World();
    const steps = [
      () => world.write(inProject(world, "r/tool-results/b7.txt"), "start\nand the walrus at the end"),
      () => world.claude("r", records()),
    ];
    for (const step of when === "after" ? steps.toReversed() : steps) {
      step();
      world.ok("sync");
    }
    expect(textsOf(world, 1).at(-1)).toBe("start\nand the walrus at the end");
    expect(world.json("search", "walrus")).toMatchObject([{ message_seq: 1, block_type: "tool_result" }]);
    expect(Object.keys(exportedFiles(world))).toContain("claude/projects/-srv-app/r/tool-results/b7.txt");
  });

  test("belongs to the subagent that made the call", () => {
    const world = new World();
    world.claude("r", claude.exchange("Delegate"));
    world.subagent("r", "a1", records());
    world.write(inProject(world, "r/tool-results/b7.txt"), "walrus");
    const { id } = bySourceId(world)["agent-a1@r"];
    expect(world.json("search", "walrus")).toMatchObject([{ session_id: id }]);
  });
});

describe("titles", () => {
  const titleOf = (records) => {
    const world = new World();
    world.claude("s", records);
    return world.sessions()[0].title;
  };
  const custom = (customTitle) => ({ type: "custom-title", customTitle });
  const ai = (aiTitle) => ({ type: "ai-title", aiTitle });
  const command = (name, args = "") =>
    claude.user(
      `<command-name>${name}</command-name>\n<command-message>x</command-message>\n<command-args>${args}</command-args>`,
    );

  test.each([
    ["Mine", [claude.user("Prompt"), custom("Old"), custom("Mine"), ai("Theirs")]],
    ["Theirs", [claude.user("Prompt"), ai("Old"), ai("Theirs")]],
    [
      "Prompt",
      [
        claude.user("Caveat", { isMeta: true }),
        command("/clear"),
        claude.user("<ide_opened_file>x"),
        claude.user("Prompt"),
      ],
    ],
    ["/review the diff", [command("/review", "the diff"), claude.user("Prompt")]],
    ["! git status", [claude.user("<bash-input>git status</bash-input>")]],
  ])("%s is the best on offer", (title, records) => {
    expect(titleOf(records)).toBe(title);
  });

  test.each([
    ["another session", "before"],
    ["another session", "after"],
    ["a file of summaries", "before"],
    ["a file of summaries", "after"],
  ])("a summary in %s, arriving %s, names the session that holds its leaf", (holder, when) => {
    const [world, records] = [new World(), claude.exchange("Prompt")];
    const summary = { type: "summary", summary: "Walrus census", leafUuid: records[1].uuid };
    const steps = [
      () =>
        world.claude("holder", [summary, ...(holder === "another session" ? claude.exchange("Own") : [])]),
      () => world.claude("named", records),
    ];
    for (const step of when === "after" ? steps.toReversed() : steps) {
      step();
      world.ok("sync");
    }
    const sessions = bySourceId(world);
    expect(sessions.named.title).toBe("Walrus census");
    expect(sessions.holder?.title).toBe(holder === "another session" ? "Own" : undefined);
    expect(world.json("search", "walrus")).toMatchObject([
      { session_id: sessions.named.id, block_type: "title" },
    ]);
  });
});

describe("tokens", () => {
  test("a response counts once, with its largest usage, even when a sync falls between its lines", () => {
    const world = new World();
    const line = (text, output_tokens) =>
      claude.assistant(text, { id: "m1", requestId: newId(), usage: { output_tokens } });
    const path = world.claude("s", [claude.user("Go"), line("A", 1)]);
    world.ok("sync");
    world.append(path, [line("B", 70), line("C", 70)]);
    expect(world.json("stats")).toMatchObject({ input_tokens: 10, output_tokens: 70 });
    expect(world.json("show", 1).messages.map((one) => one.output_tokens)).toEqual([null, 70, null, null]);
    expect(world.json("show", 1, "--offset", 2).messages.map((one) => one.output_tokens)).toEqual([
      null,
      null,
    ]);
  });

  test("usage repeated in results, progress and iterations, and that of local messages, is left out", () => {
    const world = new World();
    const usage = { input_tokens: 999 };
    world.claude("s", [
      claude.assistant("A", { usage: { iterations: [usage] } }),
      claude.result("c1", "ok", { toolUseResult: { usage } }),
      { type: "progress", data: { type: "agent_progress", message: claude.assistant("B", { usage }) } },
      claude.assistant("No response requested.", { model: "<synthetic>" }),
    ]);
    expect(world.sessions()).toMatchObject([
      { total_input_tokens: 10, model: "claude-sonnet-4-5", unpriced_requests: 0 },
    ]);
  });

  test.each([
    [
      "keeps uuids and session ids",
      (records) => records.map((one) => ({ ...one, sessionId: "zz-original" })),
    ],
    ["keeps uuids alone", (records) => records],
  ])("a resume in a new file that %s leaves the tokens with the original, in either order", (_, copy) => {
    for (const isReversed of [false, true]) {
      const [world, shared] = [new World(), claude.exchange("One")];
      const later = claude.exchange("Two", "B", { timestamp: "2026-03-11T00:00:00Z" });
      const steps = [
        () => world.claude("zz-original", shared),
        () => world.claude("resume", [...copy(shared), ...later]),
      ];
      for (const step of isReversed ? steps.toReversed() : steps) {
        step();
        world.ok("sync");
      }
      expect(world.sessions().map((one) => one.total_input_tokens)).toEqual([10, 10]);
    }
  });

  test("a side file that replays its parent's messages adds only its own", () => {
    const [world, shared] = [new World(), claude.exchange("One")];
    world.subagent("r", "aside", [
      ...shared.map((one) => ({ ...one, uuid: newId() })),
      ...claude.exchange("By the way"),
    ]);
    world.ok("sync");
    world.claude("r", shared);
    expect(world.sessions().map((one) => one.total_input_tokens)).toEqual([10, 10]);
  });

  test("fast mode and 1-hour cache writes cost more", () => {
    const world = new World();
    const reply = (usage) =>
      claude.assistant("A", {
        model: "claude-opus-4-6",
        usage: { input_tokens: 0, output_tokens: 0, ...usage },
      });
    world.claude("fast", [reply({ input_tokens: 1000, speed: "fast" })]);
    world.claude("hour", [
      reply({ cache_creation_input_tokens: 1000, cache_creation: { ephemeral_1h_input_tokens: 1000 } }),
    ]);
    const { fast, hour } = bySourceId(world);
    expect([fast, hour].map((one) => one.estimated_cost_usd.toFixed(4))).toEqual(["0.0300", "0.0100"]);
  });
});
