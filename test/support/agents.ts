// The same conversation in each agent's format, for tests that every reader must pass.
import { claude, codex, newId } from "./records.ts";

const item = (payload) => codex.line("response_item", payload);

export const AGENTS = {
  claude_code: {
    model: "claude-sonnet-4-5",
    tokensPerTurn: { input: 10, output: 5 },
    opening: () => [],
    turn: (prompt, reply) => claude.exchange(prompt, reply),
    toolUse: (id, name, input, output) => [claude.call(id, name, input), claude.result(id, output)],
    reasoning: (thinking) => [claude.assistant([{ type: "thinking", thinking }])],
    injected: () => [claude.user("<system-reminder>Mind the rules</system-reminder>")],
    compaction: () => [claude.system("Compacted", { subtype: "compact_boundary", parentUuid: null })],
    image: (data) => [claude.user([{ type: "image", source: { media_type: "image/png", data } }])],
    write: (world, id, records) => world.claude(id, records),
    writeFork: (world, id, originalId, copied, own) =>
      world.claude(id, [...claude.forkOf(originalId, copied), ...own]),
    writeChild: (world, parentId, records) => world.subagent(parentId, "a1", records),
    resume: (id) => `claude --resume ${id}`,
  },
  codex: {
    model: "gpt-5.4",
    tokensPerTurn: { input: 100, output: 10 },
    opening: (id) => [codex.header(id)],
    turn: (prompt, reply, number) => codex.turn(prompt, reply, { number }),
    toolUse: (call_id, name, input, output) => [
      item({ type: "function_call", call_id, name, arguments: JSON.stringify(input) }),
      item({ type: "function_call_output", call_id, output }),
    ],
    reasoning: (text) => [item({ type: "reasoning", summary: [{ type: "summary_text", text }] })],
    injected: () => [codex.message("user", "<environment_context>Mind the rules</environment_context>")],
    compaction: () => [
      codex.line("compacted", {
        message: "Compacted",
        replacement_history: [codex.message("user", "again").payload],
      }),
    ],
    image: (data) => [
      item({
        type: "message",
        role: "user",
        content: [{ type: "input_image", image_url: `data:image/png;base64,${data}` }],
      }),
    ],
    write: (world, id, records) => world.codex(id, [codex.header(id), ...records]),
    writeFork(world, id, originalId, copied, own) {
      const records = [
        codex.header(id, { forked_from_id: originalId }),
        codex.header(originalId),
        ...copied,
        ...own,
      ];
      return world.codex(
        id,
        records.map((record) => ({ ...record, timestamp: "2026-03-10T13:00:00.000Z" })),
      );
    },
    writeChild(world, parentId, records) {
      const id = newId();
      return world.codex(id, [codex.childHeader(id, parentId), ...records]);
    },
    resume: (id) => `codex resume ${id}`,
  },
};
