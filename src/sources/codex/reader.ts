import { count, type Json, label, object, text, time } from "../json.ts";
import type { Entry, Reader, Request } from "../types.ts";
import { headerOf, identify, place } from "./identity.ts";
import { readItem } from "./items.ts";
import { identifyRecord, type TurnState } from "./turns.ts";

const LEGACY_CWD = /<cwd>([^<\n]+)<\/cwd>/;

/** What earlier lines say about later ones. */
interface State extends TurnState {
  /** The oldest thread whose history this file copies. */
  originId?: string | undefined;
  model?: string | undefined;
  isFast?: boolean;
  lastTotal?: string;
}

export const codexReader: Reader = {
  identify,
  read,
  place,
  readTitle(record) {
    const [sourceSessionId, title] = [label(record.id), label(record.thread_name)];
    return sourceSessionId && title ? { sourceSessionId, title } : undefined;
  },
  resumeArguments: (id) => ["codex", "resume", id],
};

function read(record: Json, state: State): Entry {
  const entry = readPayload(record, state);
  entry.at = time(record.timestamp);
  if (entry.isHeader) return entry;
  entry.claims = state.threadId;
  identifyRecord(record, entry, state);
  return entry;
}

function readPayload(record: Json, state: State): Entry {
  const header = headerOf(record);
  if (header) {
    // A later header is a copy of the parent's.
    if (state.threadId) {
      state.originId = label(header.id);
      return {};
    }
    state.threadId = label(header.id);
    return { isHeader: true, cwd: label(header.cwd), gitBranch: label(object(header.git).branch) };
  }
  const payload = object(record.payload);
  switch (record.type) {
    case "turn_context":
      return readTurnContext(payload, state);
    case "response_item":
      return readItem(payload, state.model);
    case "event_msg":
      return readEvent(payload, state);
    case "compacted": {
      const summary = text(payload.message);
      const parts = summary ? [{ type: "text" as const, text: summary, isInjected: true }] : [];
      return { message: { role: "system", parts, compaction: {} } };
    }
    default:
      return record.payload === undefined ? readLegacyItem(record) : {};
  }
}

function readLegacyItem(item: Json): Entry {
  const entry = readItem(item, undefined);
  const context = entry.message?.parts.find((part) => part.isInjected)?.text;
  entry.cwd = label(context && LEGACY_CWD.exec(context)?.[1]);
  return entry;
}

function readTurnContext(context: Json, state: State): Entry {
  state.turnId = label(context.turn_id) ?? state.turnId;
  state.model = label(context.model) ?? state.model;
  const { reasoning_effort } = object(object(context.collaboration_mode).settings);
  const effort = label(context.effort) ?? label(reasoning_effort);
  return { cwd: label(context.cwd), model: state.model, effort };
}

function readEvent(event: Json, state: State): Entry {
  switch (event.type) {
    case "task_started":
      state.turnId = label(event.turn_id);
      return { contextWindow: count(event.model_context_window) || undefined };
    case "token_count": {
      const info = object(event.info);
      return {
        request: readUsage(info, state),
        contextWindow: count(info.model_context_window) || undefined,
      };
    }
    case "thread_settings_applied":
      state.isFast = (event.service_tier ?? object(event.thread_settings).service_tier) === "priority";
      return {};
    case "exec_command_end":
    case "patch_apply_end": {
      const callId = label(event.call_id);
      const hasFailed = event.success === false || Boolean(event.exit_code);
      return callId && hasFailed ? { callNotes: [{ callId, isError: true }] } : {};
    }
    default:
      return {};
  }
}

function readUsage(info: Json, state: State): Request | undefined {
  if (!info.total_token_usage) return undefined;
  const sums = object(info.total_token_usage);
  const total = [sums.input_tokens, sums.cached_input_tokens, sums.output_tokens].map(count).join();
  if (total === state.lastTotal) return undefined;
  state.lastTotal = total;
  const last = object(info.last_token_usage);
  const [cacheRead, cacheWrite] = [count(last.cached_input_tokens), count(last.cache_write_input_tokens)];
  return {
    // A fork repeats both the turn and the total, so the request is counted once.
    id: `${state.turnId ?? state.originId ?? state.threadId} ${total}`,
    model: state.model,
    input: Math.max(0, count(last.input_tokens) - cacheRead - cacheWrite),
    output: count(last.output_tokens),
    cacheRead,
    cacheWrite,
    cacheWrite1h: 0,
    reasoning: count(last.reasoning_output_tokens),
    isFast: state.isFast === true,
  };
}
