import { formatCost } from "../format.ts";
import type { Block, Detail, Message, Stub } from "../shapes.ts";
import { fenced, inline, prose } from "./markdown-text.ts";
import { inTurns, readableInput, readableText } from "./reading.ts";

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
        : prose(readableText(block));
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

  for await (const { message, blocks, heading } of inTurns(messages)) {
    if (heading) yield `\n## ${[heading, message.timestamp ?? []].flat().join(" · ")}\n`;
    for (const block of blocks) yield `\n${renderBlock(block)}\n`;
  }
}
