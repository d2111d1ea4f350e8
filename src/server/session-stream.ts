import type { Detail } from "../shapes.ts";
import type { Readers } from "./readers.ts";

const MESSAGES_PER_READ = 500;

async function* detailJson(readers: Readers, request: Request, outline: Detail): AsyncGenerator<Buffer> {
  const { messages: _, ...rest } = outline;
  const { summary, message_offset: start = 0, message_limit } = outline;
  const end = Math.min(summary.message_count, start + (message_limit ?? summary.message_count));
  let opening = `${JSON.stringify(rest).slice(0, -1)},"messages":[`;
  for (let offset = start; offset < end; offset += MESSAGES_PER_READ) {
    const page = { offset, limit: Math.min(MESSAGES_PER_READ, end - offset) };
    yield Buffer.from((opening || ",") + (await readers.run(request, "long", "messages", summary, page)));
    opening = "";
  }
  yield Buffer.from(`${opening}]}`);
}

/**
 * `outline` with its messages, as JSON. More is read only as the client takes it, so a long session is never
 * in memory and a slow client holds no transaction. A failure after the first piece goes to `abandon`.
 */
export async function streamSession(
  readers: Readers,
  request: Request,
  outline: Detail,
  abandon: (error: unknown) => void,
): Promise<ReadableStream<Uint8Array>> {
  const pieces = detailJson(readers, request, outline);
  const first = await pieces.next();
  return new ReadableStream({
    start: (stream) => stream.enqueue(first.value),
    pull: (stream) =>
      pieces.next().then(({ done, value }) => (done ? stream.close() : stream.enqueue(value)), abandon),
  });
}
