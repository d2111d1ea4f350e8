import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../support/agents.ts";
import { bySourceId, textsOf } from "../support/contents.ts";
import { newId, START } from "../support/records.ts";
import { World } from "../support/world.ts";

describe.each(Object.entries(AGENTS))("the %s reader", (tool, agent) => {
  const { input, output } = agent.tokensPerTurn;

  test("gives a session's identity, folder, model, time and tokens", () => {
    const [world, id] = [new World(), newId()];
    agent.write(world, id, [
      ...agent.injected(),
      ...agent.turn("Fix the\nbuild", "Fixed.", 1),
      ...agent.turn("Thanks", "Sure.", 2),
    ]);
    const { summary, resume_command } = world.json("show", id);
    expect(summary).toMatchObject({
      ...{
        tool,
        source_session_id: id,
        title: "Fix the build",
        project_path: "/srv/app",
        model: agent.model,
      },
      ...{
        started_at: START,
        message_count: 5,
        total_input_tokens: 2 * input,
        total_output_tokens: 2 * output,
      },
    });
    expect(resume_command).toBe(`cd /srv/app && ${agent.resume(id)}`);
  });

  test("gives each kind of content in order", () => {
    const [world, id] = [new World(), newId()];
    agent.write(world, id, [
      ...[...agent.injected(), ...agent.turn("Look", "Looking.", 1), ...agent.reasoning("Hmm")],
      ...[
        ...agent.toolUse("c1", "shell", { cmd: "ls" }, "a.txt"),
        ...agent.image("AAAA"),
        ...agent.compaction(),
      ],
    ]);
    const { messages, summary, totals } = world.json("show", id);
    expect(messages.map(({ role, blocks: [block] }) => ({ role, ...block }))).toMatchObject([
      { role: "user", is_injected: true },
      { role: "user", block_type: "text", text: "Look", is_injected: false },
      { role: "assistant", block_type: "text", text: "Looking." },
      { role: "assistant", block_type: "thinking", text: "Hmm" },
      {
        role: "assistant",
        block_type: "tool_use",
        tool_name: "shell",
        tool_use_id: "c1",
        tool_input: '{"cmd":"ls"}',
      },
      {
        role: "tool",
        block_type: "tool_result",
        tool_name: "shell",
        tool_use_id: "c1",
        tool_result: "a.txt",
      },
      { role: "user", block_type: "image", image_url: "data:image/png;base64,AAAA" },
      { role: "system", text: "Compacted" },
    ]);
    expect(messages[2]).toMatchObject({ model: agent.model, context_tokens: input, output_tokens: output });
    expect(messages.at(-1).is_compact_boundary).toBe(true);
    expect(summary.compaction_count).toBe(1);
    expect(totals).toEqual({ reply_count: 2, tool_call_count: 1 });
  });

  test("keeps records and fields that it does not know, without complaint", () => {
    const [world, id] = [new World(), newId()];
    const known = agent.turn("Hello", "Hi.", 1).map((record) => ({ ...record, novelty: { a: [1] } }));
    const path = agent.write(world, id, [
      { type: "hologram", payload: { x: 1 } },
      ...known,
      { what: "ever" },
    ]);
    expect(world.json("sync").issues).toBe(0);
    expect(textsOf(world, id)).toEqual(["Hello", "Hi."]);
    expect(world.ok("export", id, "--as", "jsonl")).toBe(readFileSync(path, "utf8"));
  });

  test("reads a resume, which appends to the file", () => {
    const [world, id] = [new World(), newId()];
    const path = agent.write(world, id, agent.turn("One", "First.", 1));
    const [before] = world.sessions();
    world.append(path, agent.turn("Two", "Second.", 2));
    expect(world.sessions()).toMatchObject([
      { id: before.id, message_count: 4, total_input_tokens: 2 * input },
    ]);
  });

  test.each(["original first", "fork first", "together"])(
    "credits shared tokens to the original: %s",
    (order) => {
      const [world, original, fork] = [new World(), newId(), newId()];
      const shared = agent.turn("One", "First.", 1);
      const steps = [
        () =>
          agent.write(world, original, [
            ...shared,
            ...agent.turn("Two", "Second.", 2),
            ...agent.turn("Three", "Third.", 3),
          ]),
        () => agent.writeFork(world, fork, original, shared, agent.turn("Other", "Way.", 2)),
      ];
      for (const step of order === "fork first" ? steps.toReversed() : steps) {
        step();
        if (order !== "together") world.ok("sync");
      }
      const sessions = bySourceId(world);
      expect(sessions[original].total_input_tokens).toBe(3 * input);
      expect(sessions[fork]).toMatchObject({
        total_input_tokens: input,
        is_subagent: false,
        message_count: 4,
      });
    },
  );

  test("links a child to a parent that arrives after it", () => {
    const [world, parent] = [new World(), newId()];
    agent.writeChild(world, parent, agent.turn("Dig", "Dug.", 1));
    expect(world.sessions()).toMatchObject([{ is_subagent: true, parent_session_id: null }]);
    agent.write(world, parent, agent.turn("Delegate", "Done.", 1));
    const { summary, subagents } = world.json("show", parent);
    expect(subagents).toMatchObject([
      { summary: { title: "Dig", parent_session_id: summary.id }, spawn_depth: 1 },
    ]);
    expect(world.json("stats")).toMatchObject({ sessions: 1, input_tokens: 2 * input });
  });
});
