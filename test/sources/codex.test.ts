import { readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { asText, bySourceId, exportedFiles, textsOf } from "../support/contents.ts";
import { codex, jsonl, newId, START } from "../support/records.ts";
import { World } from "../support/world.ts";

const item = (payload) => codex.line("response_item", payload);
const event = (payload) => codex.line("event_msg", payload);
const counted = (total_token_usage, last_token_usage = total_token_usage) =>
  event({ type: "token_count", info: { total_token_usage, last_token_usage } });

function thread(...records) {
  const [world, id] = [new World(), newId()];
  return { world, id, path: world.codex(id, [codex.header(id), ...records]) };
}

describe("files", () => {
  test("a legacy rollout has no envelope, model or usage", () => {
    const [world, id] = [new World(), newId()];
    world.codex(id, [
      { id, timestamp: START, instructions: null },
      { record_type: "state" },
      codex.message("user", "<environment_context>\n<cwd>/srv/old</cwd>\n</environment_context>").payload,
      codex.message("user", "Hello").payload,
      codex.message("assistant", "Hi").payload,
    ]);
    expect(world.sessions()).toMatchObject([
      {
        source_session_id: id,
        title: "Hello",
        project_path: "/srv/old",
        started_at: START,
        model: null,
        message_count: 3,
      },
    ]);
  });

  test("a rollout that is archived, compressed, unpacked and resumed stays one session", () => {
    const { world, id, path } = thread(...codex.turn("One"));
    const bytes = readFileSync(path);
    world.ok("sync");
    rmSync(path);
    const archived = world.write(join(world.codexDir, "archived_sessions", basename(path)), bytes);
    expect(world.json("ls")).toMatchObject([{ id: 1, is_archived: true, message_count: 2 }]);
    rmSync(archived);
    world.write(`${archived}.zst`, zstdCompressSync(bytes));
    expect(world.json("ls")).toMatchObject([{ id: 1, is_archived: true, message_count: 2 }]);
    rmSync(`${archived}.zst`);
    world.write(path, bytes + jsonl(codex.turn("Two", "B", { number: 2 })));
    expect(world.json("ls")).toMatchObject([
      { id: 1, is_archived: false, message_count: 4, total_input_tokens: 200 },
    ]);
    expect(world.ok("export", id, "--as", "jsonl")).toBe(readFileSync(path, "utf8"));
    expect(Object.keys(exportedFiles(world))).toHaveLength(1);
  });

  test("a compressed rollout is read, and exported unpacked", () => {
    const { world, path } = thread(...codex.turn("One"));
    const text = readFileSync(path, "utf8");
    rmSync(path);
    world.write(`${path}.zst`, zstdCompressSync(text));
    expect(textsOf(world, 1)).toEqual(["One", "Done."]);
    expect(asText(exportedFiles(world))).toEqual({ [`codex/sessions/2026/03/10/${basename(path)}`]: text });
  });

  test("the plain form wins over a compressed one beside it", () => {
    const { world, path } = thread(...codex.turn("One"));
    world.write(`${path}.zst`, "half written");
    expect(world.json("sync")).toMatchObject({ scanned: 1, failed: 0 });
    expect(textsOf(world, 1)).toEqual(["One", "Done."]);
  });

  test("a revert continues the thread in a further file, and both are kept", () => {
    const { world, id } = thread(...codex.turn("One"));
    const history_base = { thread_id: id, end_ordinal_exclusive: 1 };
    world.codex(`${id}_${newId()}`, [codex.header(id, { history_base }), ...codex.turn("Instead", "B")]);
    expect(world.sessions()).toMatchObject([{ source_session_id: id, total_input_tokens: 200 }]);
    expect(textsOf(world, id)).toEqual(["One", "Done.", "Instead", "B"]);
    expect(Object.keys(exportedFiles(world)).filter((path) => path.startsWith("codex/"))).toHaveLength(2);
  });

  test("migration to the paginated form rewrites the file, and doubles nothing", () => {
    const turn = codex.turn("One");
    const { world, id, path } = thread(...turn, event({ type: "agent_message", message: "Done." }));
    world.ok("sync");
    const records = [codex.header(id, { history_mode: "paginated" }), ...turn];
    world.write(
      path,
      records.map((record, ordinal) => ({ ordinal, ...record })),
    );
    expect(textsOf(world, id)).toEqual(["One", "Done."]);
    expect(world.json("stats").input_tokens).toBe(100);
  });

  test("a damaged header does not cost the thread", () => {
    const [world, id] = [new World(), newId()];
    world.codex(id, ['{"type":"session_me', ...codex.turn("One")]);
    expect(world.run(["sync"]).code).toBe(3);
    expect(textsOf(world, id)).toEqual(["One", "Done."]);
  });
});

test.each(["before", "after"])("the last title in the index wins, when it comes %s the thread", (when) => {
  const [world, id] = [new World(), newId()];
  const index = join(world.codexDir, "session_index.jsonl");
  const steps = [
    () =>
      world.write(
        index,
        ["Old", "Walrus"].map((thread_name) => ({ id, thread_name })),
      ),
    () => world.codex(id, [codex.header(id), ...codex.turn("One")]),
  ];
  for (const step of when === "after" ? steps.toReversed() : steps) {
    step();
    world.ok("sync");
  }
  expect(world.sessions()).toMatchObject([{ title: "Walrus" }]);
  world.append(index, [{ id, thread_name: "Narwhal" }]);
  expect(world.json("search", "narwhal")).toHaveLength(1);
  expect(world.json("search", "walrus")).toEqual([]);
});

test("a shell command that the user ran names the thread as it was typed", () => {
  const { world } = thread(
    codex.line("turn_context", { model: "gpt-5.5" }),
    codex.message("user", "<user_shell_command>\n<command>\nls\n</command>\n</user_shell_command>"),
  );
  expect(world.sessions()).toMatchObject([{ title: "! ls", model: "gpt-5.5" }]);
});

test("each way of naming a parent makes a subagent, and the spawning call is found", () => {
  const [spawned, plain, review] = [newId(), newId(), newId()];
  const { world, id } = thread(
    item({ type: "function_call", name: "spawn_agent", call_id: "c1", arguments: "{}" }),
    item({ type: "function_call_output", call_id: "c1", output: JSON.stringify({ agent_id: spawned }) }),
  );
  world.codex(spawned, [codex.childHeader(spawned, id), codex.header(id), ...codex.turn("A")]);
  world.codex(plain, [codex.header(plain, { parent_thread_id: id, session_id: id }), ...codex.turn("B")]);
  world.codex(review, [codex.header(review, { source: { subagent: "review" } }), ...codex.turn("C")]);
  const sessions = bySourceId(world);
  expect(sessions[spawned]).toMatchObject({ parent_session_id: sessions[id].id, spawn_tool_use_id: "c1" });
  expect(sessions[plain]).toMatchObject({ parent_session_id: sessions[id].id, is_subagent: true });
  expect(sessions[review]).toMatchObject({
    parent_session_id: null,
    is_subagent: true,
    agent_type: "review",
  });
});

describe("tokens", () => {
  test("repeated and empty counts are passed over, and cached input is not counted as input", () => {
    const usage = {
      input_tokens: 100,
      cached_input_tokens: 60,
      output_tokens: 10,
      reasoning_output_tokens: 4,
    };
    const { world } = thread(
      event({ type: "token_count", info: null }),
      ...[counted(usage), counted(usage), event({ type: "task_started", turn_id: newId() }), counted(usage)],
      codex.line("token_usage_record", { response_id: "r1", usage }),
    );
    expect(world.json("stats")).toMatchObject({
      input_tokens: 40,
      cache_read_tokens: 60,
      output_tokens: 10,
      reasoning_tokens: 4,
    });
  });

  test("a fork from before turns had ids counts its copies once", () => {
    const [first, second] = [{ input_tokens: 100 }, { input_tokens: 130 }];
    const { world, id } = thread(counted(first));
    const fork = newId();
    const header = codex.header(fork, { forked_from_id: id });
    world.codex(fork, [header, codex.header(id), counted(first), counted(second, { input_tokens: 30 })]);
    expect(world.json("stats").input_tokens).toBe(130);
  });

  test("each request has the model and service tier in force", () => {
    const { world } = thread(
      ...[codex.line("turn_context", { model: "gpt-5.2" }), counted({ input_tokens: 1000 })],
      ...[
        codex.line("turn_context", { model: "gpt-5.4" }),
        event({ type: "thread_settings_applied", service_tier: "priority" }),
      ],
      counted({ input_tokens: 2000 }, { input_tokens: 1000 }),
    );
    expect(world.json("stats").estimated_cost_usd).toBeCloseTo(0.00175 + 0.005, 9);
  });
});
