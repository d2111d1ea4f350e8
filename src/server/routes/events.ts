import type { WatchEvent } from "../../watch/events.ts";
import { type Backend, FAILURES, newRouter } from "../route.ts";
import { text } from "../schemas/shape.ts";
import type { Service } from "../service.ts";

const PING_MS = 5000;
const MAX_UNREAD_EVENTS = 1000;

export function eventRoutes({ service }: Backend) {
  return newRouter().openapi(
    {
      method: "get",
      path: "/events",
      summary: "Follow syncs and changes",
      responses: {
        200: {
          description:
            "Server-sent events: hello, ping, sync_progress, sync, error, archive_updated and stopped",
          content: { "text/event-stream": { schema: text } },
        },
        ...FAILURES,
      },
    },
    (c) =>
      c.body(c.req.method === "HEAD" ? "" : eventStream(service), 200, {
        "Content-Type": "text/event-stream",
      }),
  );
}

function eventStream(service: Service): ReadableStream<Uint8Array> {
  let leave = () => {};
  return new ReadableStream({
    start(stream) {
      function send(event: WatchEvent | { type: "hello" | "ping"; timestamp: string }): void {
        stream.enqueue(Buffer.from(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`));
        // A client that has stopped reading would make the queue grow without end.
        if (event.type !== "stopped" && (stream.desiredSize ?? 0) > -MAX_UNREAD_EVENTS) return;
        leave();
        stream.close();
      }
      const greet = (type: "hello" | "ping") => send({ type, timestamp: new Date().toISOString() });
      const unsubscribe = service.subscribe(send);
      const pings = setInterval(() => greet("ping"), PING_MS);
      leave = () => {
        unsubscribe();
        clearInterval(pings);
      };
      greet("hello");
    },
    cancel: () => leave(),
  });
}
