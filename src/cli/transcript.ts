// A session as a terminal shows it.
import { formatCost, formatTime, plural } from "../format.ts";
import { isEmpty, readableInput, roleName, startsTurn } from "../query/markdown.ts";
import type { Block, Detail, Message, Stub } from "../shapes.ts";
import { inert, inertLine } from "../text.ts";
import type { Colors } from "./app.ts";
import { stdout } from "./output.ts";
import { clip } from "./table.ts";

const FOLDED_LINES = 4;

interface Style {
  colors: Colors;
  isFull: boolean;
}

export async function* renderTranscript(
  outline: Detail,
  messages: AsyncIterable<Message>,
  style: Style,
): AsyncGenerator<string> {
  const { colors } = style;
  yield `${renderHeading(outline, colors).join("\n")}\n`;
  let speaker: string | undefined;
  for await (const message of messages) {
    const blocks = message.blocks.filter((block) => !isEmpty(block));
    if (blocks.length === 0 && !message.is_compact_boundary) continue;
    if (startsTurn(message, speaker)) {
      speaker = message.role;
      const color =
        message.role === "user" ? colors.green : message.role === "assistant" ? colors.cyan : colors.yellow;
      yield `\n${colors.bold(color(roleName(message)))}  ${colors.dim(`${formatTime(message.timestamp)}  #${message.seq}`)}\n`;
    }
    for (const block of blocks) yield `${renderBlock(block, message.seq, style)}\n`;
  }
  if (outline.has_more_messages) {
    yield colors.dim(
      `\nMore with --offset ${(outline.message_offset ?? 0) + (outline.message_limit ?? 0)}\n`,
    );
  }
}

function renderHeading({ summary, subagents, resume_command }: Detail, colors: Colors): string[] {
  const facts = [
    ...[`session ${summary.id}`, summary.tool, summary.model, formatTime(summary.started_at)],
    ...[plural(summary.message_count, "message"), `cost ${formatCost(summary.estimated_cost_usd)}`],
    ...[
      summary.is_user_archived && "archived",
      summary.parent_session_id && `subagent of ${summary.parent_session_id}`,
    ],
  ];
  return [
    colors.bold(inertLine(summary.title ?? summary.source_session_id)),
    colors.dim(inertLine(facts.filter(Boolean).join(" · "))),
    ...(summary.is_partial
      ? [colors.yellow("Partial: records copied from a deleted session were left out.")]
      : []),
    ...(resume_command ? [`${colors.dim("Resume:")} ${inertLine(resume_command)}`] : []),
    ...(subagents.length > 0 ? [colors.dim("Subagents:"), ...renderTree(subagents, "")] : []),
  ];
}

function renderTree(stubs: Stub[], indent: string): string[] {
  return stubs.flatMap(({ summary, subagents, agent_type }, at) => {
    const isLast = at === stubs.length - 1;
    const label = [summary.id, agent_type, summary.title].filter(Boolean).join("  ");
    const line = clip(inertLine(`${indent}${isLast ? "└" : "├"}─ ${label}`), stdout.width);
    return [line, ...renderTree(subagents, `${indent}${isLast ? " " : "│"}  `)];
  });
}

function renderBlock(block: Block, seq: number, style: Style): string {
  const { colors } = style;
  switch (block.block_type) {
    case "tool_use": {
      const name = colors.magenta(`● ${inertLine(block.tool_name ?? "tool")}`);
      return `${name} ${colors.dim(`#${seq}`)}\n${folded(readableInput(block), "  ", style)}`;
    }
    case "tool_result":
      return (block.is_error ? colors.red : colors.dim)(
        folded(block.tool_result || "(no output)", "  │ ", style),
      );
    case "thinking":
      return colors.dim(colors.italic(folded(block.text ?? "", "  ", style)));
    case "image":
      return colors.dim("(image)");
    default:
      return block.is_injected
        ? colors.dim(folded(block.text ?? "", "  ", style))
        : inert(block.text ?? "").trim();
  }
}

function folded(text: string, indent: string, { isFull }: Style): string {
  const lines = text.trimEnd().split("\n");
  if (isFull) return lines.map((line) => indent + inert(line.replace(/\r$/, ""))).join("\n");
  const shown = lines
    .slice(0, FOLDED_LINES)
    .map((line) => clip(indent + inertLine(line.slice(0, 1000)), stdout.width));
  const hidden = lines.length - shown.length;
  return [...shown, ...(hidden > 0 ? [`${indent}… ${plural(hidden, "more line")} (--full)`] : [])].join("\n");
}
