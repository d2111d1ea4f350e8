import { isObject, type Json, label, list, object, text } from "../json.ts";
import type { Part } from "../types.ts";

const INJECTED = /^\s*<(?:system-reminder>|task-notification>|local-command-|bash-std(?:out|err)>|ide_)/;
const IMAGE_TYPE = /^image\/[\w.+-]+$/;

/** The parts of a message's `content`, which is a string or a list of blocks. */
export function readContent(content: unknown, isInjected: boolean): Part[] {
  if (typeof content === "string") return [textPart(content, isInjected)];
  return list(content).flatMap((block) => {
    if (typeof block === "string") return textPart(block, isInjected);
    return isObject(block) ? readBlock(block, isInjected) : [];
  });
}

const textPart = (value: string, isInjected: boolean): Part => ({
  type: "text",
  text: value,
  isInjected: isInjected || INJECTED.test(value),
});

function readBlock(block: Json, isInjected: boolean): Part | Part[] {
  switch (block.type) {
    case "text":
      return textPart(text(block.text) ?? "", isInjected);
    case "thinking":
    case "redacted_thinking":
      return { type: "thinking", text: text(block.thinking) ?? "" };
    case "tool_use":
    case "server_tool_use":
    case "mcp_tool_use":
      return { type: "tool_use", toolName: label(block.name), callId: label(block.id), input: block.input };
    case "tool_result":
    case "mcp_tool_result":
      return readResult(block);
    case "web_search_tool_result": {
      const pages = list(block.content).map(object);
      return {
        type: "web_search",
        text: pages.map((page) => [text(page.title), text(page.url)].join(" ")).join("\n"),
      };
    }
    case "image":
      return imagePart(block);
    default:
      return { type: "other", text: text(block.text) };
  }
}

function readResult(block: Json): Part[] {
  const inner = list(block.content).map(object);
  const result: Part = {
    type: "tool_result",
    callId: label(block.tool_use_id),
    isError: block.is_error === true,
    text:
      text(block.content) ??
      inner.flatMap((item) => text(item.text) ?? text(item.tool_name) ?? []).join("\n"),
  };
  return [result, ...inner.filter((item) => item.type === "image").map(imagePart)];
}

function imagePart(block: Json): Part {
  const { data, media_type } = object(block.source);
  const kind = text(media_type)?.match(IMAGE_TYPE)?.[0] ?? "image/png";
  return { type: "image", imageUrl: text(data) && `data:${kind};base64,${data}` };
}
