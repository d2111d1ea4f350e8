// Builders for the records that the agents write.
let serial = 0;

/** Unique in a test run, and shaped like the agents' own ids. */
export function newId() {
  const hex = (++serial).toString(16).padStart(8, "0");
  return `${[...hex].reverse().join("")}-0000-4000-8000-0000${hex}`;
}

export const START = "2026-03-10T12:00:00.000Z";

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

export const jsonl = (records) =>
  records.map((record) => `${typeof record === "string" ? record : JSON.stringify(record)}\n`).join("");

const record = (type, fields) => ({ type, uuid: newId(), timestamp: START, cwd: "/srv/app", ...fields });

/** Claude Code. `World.claude` adds the `sessionId`. */
export const claude = {
  user: (content, fields = {}) => record("user", { message: { role: "user", content }, ...fields }),

  assistant(content, { id = `msg_${newId()}`, model = "claude-sonnet-4-5", usage = {}, ...fields } = {}) {
    const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
    const counts = { input_tokens: 10, output_tokens: 5, ...usage };
    return record("assistant", {
      message: { id, role: "assistant", model, content: blocks, usage: counts },
      ...fields,
    });
  },

  call: (id, name, input, fields = {}) => claude.assistant([{ type: "tool_use", id, name, input }], fields),

  result: (id, content, { is_error = false, ...fields } = {}) =>
    claude.user([{ type: "tool_result", tool_use_id: id, content, is_error }], fields),

  system: (content, fields = {}) => record("system", { content, ...fields }),

  /** A prompt and its reply. */
  exchange: (prompt, reply = "Done.", fields = {}) => [
    claude.user(prompt, fields),
    claude.assistant(reply, fields),
  ],

  /** A `Task` call and the result that names its subagent. */
  spawn: (callId, agentId, prompt = "Look into it") => [
    claude.call(callId, "Task", { prompt }),
    claude.result(callId, "Finished", { toolUseResult: { agentId } }),
  ],

  /** The copies that the SDK writes into a fork: new uuids that point back. */
  forkOf: (sessionId, records) =>
    records.map((one) => ({ ...one, uuid: newId(), forkedFrom: { sessionId, messageUuid: one.uuid } })),
};

const line = (type, payload, timestamp = START) => ({ timestamp, type, payload });

export const codex = {
  line,

  header: (id, { timestamp = START, ...fields } = {}) =>
    line("session_meta", { id, cwd: "/srv/app", ...fields }, timestamp),

  childHeader: (id, parentId, fields = {}) =>
    codex.header(id, {
      source: { subagent: { thread_spawn: { parent_thread_id: parentId, depth: 1 } } },
      ...fields,
    }),

  message: (role, text, timestamp = START) =>
    line(
      "response_item",
      {
        type: "message",
        role,
        content: [{ type: role === "assistant" ? "output_text" : "input_text", text }],
      },
      timestamp,
    ),

  /** One turn that uses 100 input and 10 output tokens. `number` counts the thread's turns, since totals are cumulative. */
  turn(prompt, reply = "Done.", { turnId = newId(), number = 1, model = "gpt-5.4", timestamp = START } = {}) {
    const usage = (turns) => ({
      input_tokens: 100 * turns,
      cached_input_tokens: 0,
      output_tokens: 10 * turns,
    });
    return [
      line("event_msg", { type: "task_started", turn_id: turnId }, timestamp),
      line("turn_context", { turn_id: turnId, model, cwd: "/srv/app" }, timestamp),
      codex.message("user", prompt, timestamp),
      codex.message("assistant", reply, timestamp),
      line(
        "event_msg",
        { type: "token_count", info: { total_token_usage: usage(number), last_token_usage: usage(1) } },
        timestamp,
      ),
    ];
  },
};
