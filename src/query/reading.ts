// How a session reads, in a terminal and in Markdown alike.
import type { Block, Message } from "../shapes.ts";
import { isObject, parseJson } from "../sources/json.ts";
import { asTyped } from "../sources/typed-text.ts";

const ROLE_NAMES = { user: "User", assistant: "Assistant", system: "System", tool: "Tool", other: "Other" };

export interface Reading {
  message: Message;
  /** Those that have something to show. */
  blocks: Block[];
  /** Set when the message starts a turn. */
  heading: string | undefined;
}

const isEmpty = ({ block_type, text }: Block) =>
  ["text", "thinking", "other"].includes(block_type) && !text?.trim();

/** A reply is many records, with tool results and the agent's notes between them, under one heading. */
export async function* inTurns(messages: AsyncIterable<Message>): AsyncGenerator<Reading> {
  let speaker: string | undefined;
  for await (const message of messages) {
    const { role, is_compact_boundary } = message;
    const blocks = message.blocks.filter((block) => !isEmpty(block));
    if (blocks.length === 0 && !is_compact_boundary) continue;
    const isAside = role === "tool" || blocks.every(({ is_injected }) => is_injected);
    const goesOn = isAside || (role === "assistant" && speaker === ROLE_NAMES.assistant);
    const heading = is_compact_boundary ? "Context compacted" : goesOn ? undefined : ROLE_NAMES[role];
    speaker = heading ?? speaker;
    yield { message, blocks, heading };
  }
}

export const readableText = ({ text }: Block) => asTyped(text ?? "");

/** A call's arguments for people to read: a lone string as it is, anything else a field to a line. */
export function readableInput({ tool_input }: Block): string {
  const input = parseJson(tool_input ?? "");
  if (typeof input === "string") return input;
  if (!isObject(input)) return tool_input ?? "";
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join("\n");
}
