import { z } from "@hono/zod-openapi";
import type { Detail as DetailShape } from "../../shapes.ts";
import { findSession } from "../find-session.ts";
import { laneFor } from "../readers.ts";
import { answers, type Backend, newRouter } from "../route.ts";
import { positiveNumber, queryFlag, queryNumber, ScopeQuery, SessionId } from "../schemas/requests.ts";
import { Detail, PaletteEntry, Summary } from "../schemas/sessions.ts";
import { int } from "../schemas/shape.ts";

const DEFAULT_LIMIT = 50;
const MAX_LIMIT = 100;
const MESSAGES_PER_READ = 500;

const MatchQuery = ScopeQuery.extend({ include_subagents: queryFlag, with_subagents: queryFlag });

const ListQuery = MatchQuery.extend({
  include_total: queryFlag.describe("Count the matches, in the header X-Total-Count"),
  limit: positiveNumber
    .optional()
    .describe(`${DEFAULT_LIMIT} by default; more than ${MAX_LIMIT} means ${MAX_LIMIT}`),
  offset: queryNumber.optional(),
});

const PageQuery = z.strictObject({
  message_limit: queryNumber.optional().describe("0 or absent means all"),
  message_offset: queryNumber.optional().describe("Ignored without a limit"),
});

export function sessionRoutes(backend: Backend) {
  const { readers } = backend;
  const router = newRouter();

  router.openapi(
    {
      method: "get",
      path: "/sessions",
      summary: "List sessions",
      request: { query: ListQuery },
      responses: answers("Newest first", z.array(Summary)),
    },
    async (c) => {
      const query = c.req.valid("query");
      const options = { ...query, limit: Math.min(query.limit ?? DEFAULT_LIMIT, MAX_LIMIT) };
      const lane = laneFor(query, query.with_subagents ? "long" : "quick");
      const { sessions, total } = await readers.run(c.req.raw, lane, "sessions", options);
      if (total !== null) c.header("X-Total-Count", String(total));
      return c.json(sessions, 200);
    },
  );

  router.openapi(
    {
      method: "get",
      path: "/sessions/ids",
      summary: "List the ids of all matching sessions",
      request: { query: MatchQuery },
      responses: answers("Newest first", z.array(int)),
    },
    async (c) => {
      const query = c.req.valid("query");
      return c.json(await readers.run(c.req.raw, laneFor(query, "quick"), "sessionIds", query), 200);
    },
  );

  router.openapi(
    {
      method: "get",
      path: "/sessions/search-index",
      summary: "List every visible top-level session, with enough to find it by name",
      request: { query: ScopeQuery.pick({ include_archived: true }) },
      responses: answers("Newest first, and never an archived session", z.array(PaletteEntry)),
    },
    async (c) => c.json(await readers.run(c.req.raw, "long", "palette"), 200),
  );

  router.openapi(
    {
      method: "get",
      path: "/sessions/{id}",
      summary: "Read a session, archived or not",
      request: { params: SessionId, query: PageQuery },
      responses: answers("The session and its messages", Detail),
    },
    async (c) => {
      const { message_limit: limit, message_offset: offset } = c.req.valid("query");
      const outline = await findSession(
        backend,
        c.req.raw,
        c.req.valid("param").id,
        limit ? { limit, offset } : {},
      );
      const pieces = detailJson(backend, c.req.raw, outline);
      // Awaited here, so that a session that cannot be read gets an error's status.
      const first = await pieces.next();
      return c.body(streamOf(first, pieces), 200, { "Content-Type": "application/json" }) as never;
    },
  );

  return router;
}

/** Reads more only as the client takes it, so a long session is never in memory and a slow client holds no transaction. */
async function* detailJson(
  { readers }: Backend,
  request: Request,
  outline: DetailShape,
): AsyncGenerator<string> {
  const { messages: _, ...rest } = outline;
  const { summary, message_offset: start = 0, message_limit } = outline;
  const end = Math.min(summary.message_count, start + (message_limit ?? summary.message_count));
  let opening = `${JSON.stringify(rest).slice(0, -1)},"messages":[`;
  for (let offset = start; offset < end; offset += MESSAGES_PER_READ) {
    const page = { offset, limit: Math.min(MESSAGES_PER_READ, end - offset) };
    yield (opening || ",") + (await readers.run(request, "long", "messages", summary, page));
    opening = "";
  }
  yield `${opening}]}`;
}

function streamOf(first: IteratorResult<string>, rest: AsyncIterator<string>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    start: (stream) => stream.enqueue(Buffer.from(first.value)),
    async pull(stream) {
      const { done, value } = await rest.next();
      if (done) stream.close();
      else stream.enqueue(Buffer.from(value));
    },
  });
}
