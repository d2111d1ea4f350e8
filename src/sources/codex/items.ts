import { type Json, label, list, object, parseJson, text } from "../json.ts";
import type { Entry, FileOperation, Part, Utterance } from "../types.ts";

const INJECTED =
  /^\s*(?:# AGENTS\.md|<(?:environment_context|turn_aborted|user_instructions|subagent_notification|skill)>)/;
const FAILED_COMMAND = /^(?:(?:Process exited with code|Exit code:) -?[1-9]|Script failed\nWall time)/m;
const PATCH_HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)$/gm;
const PATCH_OPERATIONS: Record<string, FileOperation> = { Add: "write", Update: "edit", Delete: "delete" };
const STATUS_LENGTH = 400;

/** Reads one response item: a message, reasoning, a tool call or its output. */
export function readItem(item: Json, model: string | undefined): Entry {
  const callId = label(item.call_id) ?? label(item.id);
  const call = (toolName: string | undefined, input: unknown) =>
    readCall({ type: "tool_use", toolName, callId, input }, model);
  switch (item.type) {
    case "message":
      return { message: readMessage(item, model) };
    case "reasoning": {
      const thoughts = [...list(item.summary), ...list(item.content)];
      return {
        message: { role: "assistant", model, parts: [{ type: "thinking", text: joinText(thoughts) }] },
      };
    }
    case "function_call":
      return call(toolNameOf(item), parseJson(text(item.arguments) ?? "") ?? item.arguments);
    case "custom_tool_call":
      return call(toolNameOf(item), item.input);
    case "local_shell_call":
      return call("local_shell", item.action);
    case "web_search_call":
      return call("web_search", item.action);
    case "tool_search_call":
      return call("tool_search", item.arguments);
    case "function_call_output":
    case "custom_tool_call_output":
    case "local_shell_call_output":
      return readOutput(item.output, callId);
    default:
      return {};
  }
}

const joinText = (parts: unknown[]) => parts.flatMap((part) => text(object(part).text) ?? []).join("\n");

function toolNameOf({ name, namespace }: Json): string | undefined {
  const [prefix, own] = [label(namespace), label(name)];
  return own && prefix?.startsWith("mcp__") ? `${prefix.replace(/__$/, "")}__${own}` : own;
}

function readMessage(item: Json, model: string | undefined): Utterance {
  const role = item.role === "user" || item.role === "assistant" ? item.role : "system";
  const content =
    typeof item.content === "string" ? [{ text: item.content }] : list(item.content).map(object);
  const parts = content.map((part): Part => {
    const value = text(part.text);
    if (value === undefined) return imageOf(part) ?? { type: "other" };
    return {
      type: "text",
      text: value,
      isInjected: role === "system" || (role === "user" && INJECTED.test(value)),
    };
  });
  return { role, parts, model: role === "assistant" ? model : undefined };
}

function imageOf(part: Json): Part | undefined {
  if (part.type !== "input_image") return undefined;
  const url = text(part.image_url);
  return { type: "image", imageUrl: url?.startsWith("data:image/") ? url : undefined };
}

function readCall(part: Part, model: string | undefined): Entry {
  const { callId, toolName, input } = part;
  const entry: Entry = { message: { role: "assistant", model, parts: [part] } };
  if (callId && toolName === "spawn_agent") entry.callNotes = [{ callId, isSpawn: true }];
  if (callId && toolName === "apply_patch") {
    const patch = text(input) ?? text(object(input).input) ?? "";
    entry.fileRefs = [...patch.matchAll(PATCH_HEADER)].map(([, verb = "", path]) => ({
      callId,
      operation: PATCH_OPERATIONS[verb] ?? "edit",
      path: label(path?.trim()) ?? "",
    }));
  }
  return entry;
}

function readOutput(output: unknown, callId: string | undefined): Entry {
  const raw = text(output) ?? text(object(output).content) ?? joinText(list(output));
  // Some tools wrap their output in JSON once more, where its line breaks are escapes.
  const wrapper = raw.startsWith("{") ? object(parseJson(raw)) : {};
  const exitCode = object(wrapper.metadata).exit_code;
  const isError = exitCode === undefined ? FAILED_COMMAND.test(raw.slice(0, STATUS_LENGTH)) : exitCode !== 0;
  const shown = (exitCode === undefined ? undefined : text(wrapper.output)) ?? raw;
  const images = list(output).flatMap((part) => imageOf(object(part)) ?? []);
  return {
    message: { role: "tool", parts: [{ type: "tool_result", callId, text: shown, isError }, ...images] },
    callNotes: callId ? [{ callId, spawnName: label(wrapper.agent_id) }] : [],
  };
}
