// A session as a terminal shows it.
import { formatCost, formatTime, plural } from "../format.ts";
import { inTurns, readableInput, readableText } from "../query/reading.ts";
import type { Block, Detail, Message, Stub } from "../shapes.ts";
import { inert, inertLine } from "../text.ts";
import type { Colors } from "./app.ts";
import { stdout } from "./output.ts";
import { clip } from "./table.ts";
import { wrap } from "./wrap.ts";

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
  for await (const { message, blocks, heading } of inTurns(messages)) {
    if (heading) {
      const color =
        message.role === "user" ? colors.green : message.role === "assistant" ? colors.cyan : colors.yellow;
      yield `\n${colors.bold(color(heading))}  ${colors.dim(`${formatTime(message.timestamp)}  #${message.seq}`)}\n`;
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
    colors.bold(wrap(inertLine(summary.title ?? summary.source_session_id), stdout.width)),
    colors.dim(wrap(inertLine(facts.filter(Boolean).join(" · ")), stdout.width)),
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
    const label = [summary.id, agent_type, summary.title ?? summary.agent_id].filter(Boolean).join("  ");
    const line = clip(inertLine(`${indent}${isLast ? "└" : "├"}─ ${label}`), stdout.width);
    return [line, ...renderTree(subagents, `${indent}${isLast ? " " : "│"}  `)];
  });
}

function renderBlock(block: Block, seq: number, style: Style): string {
  const { colors } = style;
  switch (block.block_type) {
    case "tool_use": {
      const name = colors.magenta(clip(`● ${inertLine(block.tool_name ?? "tool")}`, stdout.width - 10));
      return `${name} ${colors.dim(`#${seq}`)}\n${folded(readableInput(block), "  ", style)}`;
    }
    case "tool_result":
      return (block.is_error ? colors.red : colors.dim)(
        folded(block.tool_result || "(no output)", "  │ ", style),
      );
    case "thinking":
      return colors.dim(colors.italic(folded(block.text?.trim() ?? "", "  ", style)));
    case "image":
      return colors.dim("(image)");
    default:
      return block.is_injected
        ? colors.dim(aside(block.text?.trim() ?? "", style))
        : wrap(inert(readableText(block)).trim(), stdout.width);
  }
}

/** What the agent added gets one line, or it would bury what was said. */
const aside = (text: string, style: Style) =>
  style.isFull ? folded(text, "  ", style) : clip(`  · ${inertLine(text.slice(0, 1000))}`, stdout.width);

function folded(text: string, indent: string, { isFull }: Style): string {
  const lines = text.trimEnd().split("\n");
  if (isFull) return lines.map((line) => indent + inert(line.replace(/\r$/, ""))).join("\n");
  const shown = lines
    .slice(0, FOLDED_LINES)
    .map((line) => clip(indent + inertLine(line.slice(0, 1000)), stdout.width));
  const hidden = lines.length - shown.length;
  return [...shown, ...(hidden > 0 ? [`${indent}… ${plural(hidden, "more line")} (--full)`] : [])].join("\n");
}
