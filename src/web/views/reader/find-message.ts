import type { Message } from "../../../shapes.ts";
import { readMessages } from "./pages.ts";

const MESSAGES_PER_READ = 500;

const valuesIn = (value: unknown): string[] =>
  typeof value === "object" && value !== null
    ? Object.values(value).flatMap(valuesIn)
    : [String(value ?? "")];

const textsOf = ({ blocks }: Message) =>
  blocks.flatMap(({ text, tool_result, tool_input }) =>
    valuesIn([text, tool_result, JSON.parse(tool_input ?? "null")]),
  );

/** The text as it stands, in any letter case. */
export const patternFor = (text: string) => new RegExp(RegExp.escape(text), "giu");

interface Hunt {
  sessionId: number;
  count: number;
  text: string;
  /** The first message to look at. */
  from: number;
  direction: 1 | -1;
  signal: AbortSignal;
}

/** The nearest message that holds the text, going round past the end. */
export async function findMessage({
  sessionId,
  count,
  text,
  from,
  direction,
  signal,
}: Hunt): Promise<number | null> {
  const pattern = patternFor(text);
  let page = { offset: -1, messages: [] as Message[] };
  for (let step = 0; step < count; step++) {
    const seq = (from + direction * step + count) % count;
    const offset = seq - (seq % MESSAGES_PER_READ);
    if (offset !== page.offset)
      page = { offset, messages: await readMessages(sessionId, offset, MESSAGES_PER_READ, signal) };
    const message = page.messages[seq - offset];
    if (message && textsOf(message).some((one) => one.search(pattern) >= 0)) return seq;
  }
  return null;
}
