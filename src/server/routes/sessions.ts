import { z } from "@hono/zod-openapi";
import { findSession } from "../find-session.ts";
import { laneFor } from "../readers.ts";
import { answers, type Backend, newRouter } from "../route.ts";
import { positiveNumber, queryFlag, queryNumber, ScopeQuery, SessionId } from "../schemas/requests.ts";
import { Detail, PaletteEntry, Summary } from "../schemas/sessions.ts";
import { int } from "../schemas/shape.ts";
import { streamSession } from "../session-stream.ts";

const DEFAULT_LIMIT = 50;
const MAX_LIMIT = 100;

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
    async (c) => c.json(await readers.run(c.req.raw, "quick", "palette"), 200),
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
      const stream = await streamSession(readers, c.req.raw, outline, c.env.abandon);
      // The compiler cannot see that the stream's JSON is a Detail.
      return c.body(stream, 200, { "Content-Type": "application/json" }) as never;
    },
  );

  return router;
}
