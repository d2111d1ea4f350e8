import { count, type Json, label, object, text, time } from "../json.ts";
import type { CallNote, Entry, FileOperation, FileRef, Part, Reader, Request } from "../types.ts";
import { readContent } from "./content.ts";
import { identify, place, sideFileOwner, subagentSourceId } from "./identity.ts";

const SPAWNING_TOOLS = new Set(["Task", "Agent", "Workflow"]);
const SPILL_PATH = /[\\/]tool-results[\\/]([^\s\\/]+)/;
const FILE_TOOLS = new Map<string | undefined, FileOperation>([
  ["Read", "read"],
  ["Edit", "edit"],
  ["MultiEdit", "edit"],
  ["NotebookEdit", "edit"],
  ["Write", "write"],
]);

export const claudeReader: Reader = {
  identify,
  read,
  isStateless: true,
  place,
  sideFileOwner,
  resumeArguments: (id) => ["claude", "--resume", id],
};

function read(record: Json): Entry {
  const entry: Entry = {
    at: time(record.timestamp),
    cwd: label(record.cwd),
    gitBranch: label(record.gitBranch),
  };
  readIds(record, entry);
  switch (record.type) {
    case "user":
      readUser(record, entry);
      break;
    case "assistant":
      readAssistant(record, entry);
      break;
    case "system":
      readSystem(record, entry);
      break;
    case "attachment": {
      const { type, prompt } = object(record.attachment);
      if (type === "queued_command") entry.message = { role: "user", parts: readContent(prompt, false) };
      break;
    }
    case "progress": {
      const { type, agentId } = object(record.data);
      const callId = label(record.parentToolUseID);
      if (type === "agent_progress" && callId) entry.callNotes = [{ callId, spawnName: label(agentId) }];
      break;
    }
    case "custom-title":
      entry.customTitle = label(record.customTitle);
      break;
    case "ai-title":
      entry.aiTitle = label(record.aiTitle);
      break;
    case "summary": {
      const [recordId, title] = [label(record.leafUuid), label(record.summary)];
      if (recordId && title) entry.titleHint = { recordId, title };
      break;
    }
  }
  if (entry.message) entry.message.isSidechain = record.isSidechain === true;
  return entry;
}

function readIds(record: Json, entry: Entry): void {
  const uuid = label(record.uuid);
  if (!uuid) return;
  const original = label(object(record.forkedFrom).messageUuid);
  entry.isForked = original !== undefined;
  // After /clear, unrelated sessions open with the same isMeta record.
  if (record.isMeta === true) entry.looseId = original ?? uuid;
  else entry.ids = original && original !== uuid ? [uuid, original] : [uuid];
  const [root, agentId] = [label(record.sessionId), label(record.agentId)];
  entry.claims = root && agentId && record.isSidechain === true ? subagentSourceId(agentId, root) : root;
}

function readUser(record: Json, entry: Entry): void {
  const isCompactSummary = record.isCompactSummary === true;
  const parts = readContent(object(record.message).content, record.isMeta === true || isCompactSummary);
  const results = parts.filter((part) => part.type === "tool_result");
  const isTyped = results.length === 0 || parts.some((part) => part.type === "text" && !part.isInjected);
  entry.message = { role: isTyped ? "user" : "tool", parts, isCompactSummary };
  const { agentId, runId } = object(record.toolUseResult);
  entry.callNotes = results.flatMap(({ callId, text: output = "" }): CallNote[] => {
    const spillName = output.startsWith("<persisted-output>")
      ? label(SPILL_PATH.exec(output)?.[1])
      : undefined;
    return callId ? [{ callId, spawnName: label(agentId ?? runId), spillName }] : [];
  });
}

function readAssistant(record: Json, entry: Entry): void {
  const message = object(record.message);
  const model = message.model === "<synthetic>" ? undefined : label(message.model);
  const parts = readContent(message.content, false);
  entry.message = { role: "assistant", parts, model };
  entry.effort = label(record.effort);
  const id = label(message.id) ?? label(record.uuid);
  if (id && message.usage && message.model !== "<synthetic>") {
    entry.request = readUsage(id, model, object(message.usage));
  }
  entry.fileRefs = parts.flatMap(fileRefOf);
  entry.callNotes = parts.flatMap(({ callId, toolName = "" }) =>
    callId && SPAWNING_TOOLS.has(toolName) ? { callId, isSpawn: true } : [],
  );
}

function readUsage(id: string, model: string | undefined, usage: Json): Request {
  const cacheWrite = count(usage.cache_creation_input_tokens);
  return {
    id,
    model,
    input: count(usage.input_tokens),
    output: count(usage.output_tokens),
    cacheRead: count(usage.cache_read_input_tokens),
    cacheWrite,
    cacheWrite1h: Math.min(cacheWrite, count(object(usage.cache_creation).ephemeral_1h_input_tokens)),
    reasoning: 0,
    isFast: usage.speed === "fast",
  };
}

function fileRefOf({ callId, toolName, input }: Part): FileRef[] {
  const operation = FILE_TOOLS.get(toolName);
  const path = label(object(input).file_path ?? object(input).notebook_path);
  return callId && operation && path ? [{ callId, operation, path }] : [];
}

function readSystem(record: Json, entry: Entry): void {
  const content = text(record.content);
  const parts = content ? readContent(content, true) : [];
  if (record.subtype === "compact_boundary") {
    const { trigger, preTokens } = object(record.compactMetadata);
    const compaction = { trigger: label(trigger), preTokens: count(preTokens) || undefined };
    entry.message = { role: "system", parts, compaction };
  } else if (content) {
    entry.message = { role: "system", parts };
  }
}
