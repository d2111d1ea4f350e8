import type { Block, Message } from "../../../shapes.ts";
import { Code } from "./code.tsx";
import { Fold } from "./fold.tsx";
import { EmbeddedImage } from "./image.tsx";
import { Prose } from "./prose.tsx";
import { ToolCall, ToolResult } from "./tool.tsx";

/** The name under which text is folded away, unless a person or the model said it. */
function asideName({ is_injected }: Block, { role, is_compact_summary }: Message): string | null {
  if (is_compact_summary) return "Summary";
  if (role !== "user" && role !== "assistant") return "System";
  return is_injected ? "Context" : null;
}

/** Claude Code records a slash command as tags. This is what the user typed. */
function slashCommandIn(text: string): string | null {
  if (!text.startsWith("<command-")) return null;
  const inside = (tag: string) => text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0];
  const name = inside("command-name");
  return name ? `${name} ${inside("command-args") ?? ""}` : null;
}

export function BlockView({ block, message, page }: { block: Block; message: Message; page: Message[] }) {
  const text = block.text ?? "";
  switch (block.block_type) {
    case "tool_use":
      return <ToolCall block={block} />;
    case "tool_result":
      return <ToolResult block={block} page={page} />;
    case "image":
      return <EmbeddedImage url={block.image_url} description="Image from the transcript" />;
    case "thinking":
      return (
        <Fold name="Thinking" kind="aside" preview={text}>
          <Prose text={text} />
        </Fold>
      );
    default: {
      const name = block.block_type === "web_search" ? "Web search" : asideName(block, message);
      if (name === null) return <Prose text={slashCommandIn(text) ?? text} />;
      return (
        <Fold name={name} kind="aside" preview={text}>
          {message.is_compact_summary ? <Prose text={text} /> : <Code text={text} />}
        </Fold>
      );
    }
  }
}
