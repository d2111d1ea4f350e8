import { formatCost } from "../format.ts";
import type { Block, Detail, Message, Stub } from "../shapes.ts";
import { isObject, parseJson } from "../sources/json.ts";

const ROLE_NAMES = { user: "User", assistant: "Assistant", system: "System", tool: "Tool", other: "Other" };

export const roleName = (message: Message) =>
  message.is_compact_boundary ? "Context compacted" : ROLE_NAMES[message.role];

/** A reply is many records, with tool results between them, under one heading. */
export const startsTurn = ({ role }: Message, speaker: string | undefined) =>
  role !== "tool" && !(role === "assistant" && speaker === "assistant");

/** A call's arguments for people to read: a lone string as it is, anything else a field to a line. */
export function readableInput({ tool_input }: Block): string {
  const input = parseJson(tool_input ?? "");
  if (typeof input === "string") return input;
  if (!isObject(input)) return tool_input ?? "";
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join("\n");
}

export const isEmpty = (block: Block) =>
  (block.block_type === "thinking" || block.block_type === "other") && !block.text;

const inline = (text: string) => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>&!|]/g, "\\$&");

function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/**
 * Prose keeps its Markdown, but HTML and images outside code become text, so that a viewer neither
 * runs nor fetches anything. A fence left open is closed.
 */
function prose(text: string): string {
  let fence: string | undefined;
  const lines = text.split(/\r\n?|\n/).map((line) => {
    const [, indent, marker = "", rest = ""] = /^( {0,3})(`{3,}|~{3,})(.*)$/.exec(line) ?? [];
    if (fence) {
      if (marker.startsWith(fence) && rest.trim() === "") fence = undefined;
      return line;
    }
    // An indented fence ends with its list item, which is not tracked here, so its content is escaped too.
    if (indent === "" && !(marker.startsWith("`") && rest.includes("`"))) fence = marker;
    if (fence) return line;
    return line.replace(/\\.|`[^`\\|]+`|<(?=[a-z/!?])|!(?=\[)/gi, (found) =>
      found.length === 1 ? `\\${found}` : found,
    );
  });
  return [...lines, ...(fence ? [fence] : [])].join("\n");
}

const folded = (label: string, body: string) =>
  `<details><summary>${label}</summary>\n\n${body}\n\n</details>`;

function renderBlock(block: Block): string {
  switch (block.block_type) {
    case "tool_use":
      return `**${inline(block.tool_name ?? "Tool")}**\n\n${fenced(readableInput(block))}`;
    case "tool_result":
      return folded(block.is_error ? "Error" : "Result", fenced(block.tool_result ?? ""));
    case "thinking":
      return folded("Reasoning", prose(block.text ?? ""));
    case "image":
      return "*(image)*";
    default:
      return block.is_injected
        ? folded("Added by the agent", fenced(block.text ?? ""))
        : prose(block.text ?? "");
  }
}

const renderTree = (stubs: Stub[], indent = ""): string[] =>
  stubs.flatMap(({ summary, subagents }) => [
    `${indent}- ${summary.id}: ${inline(summary.title ?? summary.source_session_id)}`,
    ...renderTree(subagents, `${indent}  `),
  ]);

export async function* renderMarkdown(
  outline: Detail,
  messages: AsyncIterable<Message>,
): AsyncGenerator<string> {
  const { summary, subagents, resume_command } = outline;
  const facts = {
    Session: `${summary.id} (${summary.tool} ${summary.source_session_id})`,
    Project: summary.project_path,
    Model: summary.model,
    Started: summary.started_at,
    Cost: formatCost(summary.estimated_cost_usd),
    Partial: summary.is_partial ? "records copied from a deleted session were left out" : null,
  };
  yield `# ${inline(summary.title ?? summary.source_session_id)}\n\n`;
  for (const [name, value] of Object.entries(facts)) if (value) yield `- ${name}: ${inline(value)}\n`;
  if (resume_command) yield `\nResume with:\n\n${fenced(resume_command)}\n`;
  if (subagents.length > 0) yield `\nSubagents:\n\n${renderTree(subagents).join("\n")}\n`;

  let speaker: string | undefined;
  for await (const message of messages) {
    const blocks = message.blocks.filter((block) => !isEmpty(block));
    if (blocks.length === 0 && !message.is_compact_boundary) continue;
    if (startsTurn(message, speaker)) {
      speaker = message.role;
      yield `\n## ${[roleName(message), message.timestamp ?? []].flat().join(" · ")}\n`;
    }
    for (const block of blocks) yield `\n${renderBlock(block)}\n`;
  }
}
