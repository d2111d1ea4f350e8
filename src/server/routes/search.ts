import { z } from "@hono/zod-openapi";
import { parseQuery } from "../../query/search-terms.ts";
import { ApiError } from "../errors.ts";
import { laneFor } from "../readers.ts";
import { answers, type Backend, body, newRouter } from "../route.ts";
import { FilterFields, ScopeQuery } from "../schemas/requests.ts";
import { Hit, SecretFinding } from "../schemas/sessions.ts";
import { flag, int, maybeInt, text } from "../schemas/shape.ts";

/** Upstream's clients send null for a filter that is not set. */
const orNull = <Schema extends z.ZodType>(schema: Schema) =>
  schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();

const SearchBody = FilterFields.extend({
  query: text
    .nullish()
    .describe("Required. All words must match; quotes make a phrase; the last word is a prefix"),
  project: orNull(FilterFields.shape.project),
  tool: orNull(FilterFields.shape.tool),
  from: orNull(FilterFields.shape.from),
  to: orNull(FilterFields.shape.to),
  include_subagents: flag.default(false),
  include_archived: flag.optional().describe("Has no effect: a search never shows archived sessions"),
  include_total: flag.default(true),
  limit: int.min(1).max(100).default(30),
  offset: int.min(0).default(0),
});

const Results = z.object({
  results: z.array(Hit).describe("In a snippet, matches stand between U+E000 and U+E001"),
  total: maybeInt,
  total_is_capped: flag,
  has_more: flag,
  elapsed_ms: z.number(),
});

export function searchRoutes({ readers }: Backend) {
  const router = newRouter();

  router.openapi(
    {
      method: "post",
      path: "/search",
      summary: "Search everything that was said and done",
      request: { body: body(SearchBody) },
      responses: answers("Best first", Results),
    },
    async (c) => {
      const startedAt = performance.now();
      const { query, ...options } = c.req.valid("json");
      if (!query?.trim()) throw new ApiError("query_required", "the query is missing or blank");
      // The index holds only words, so a query of symbols reads every transcript.
      const lane = laneFor(options, parseQuery(query).match ? "long" : "scan");
      const found = await readers.run(c.req.raw, lane, "search", { ...options, query });
      return c.json({ ...found, elapsed_ms: performance.now() - startedAt }, 200);
    },
  );

  router.openapi(
    {
      method: "get",
      path: "/secrets",
      summary: "Report credentials found in the archive, archived sessions included",
      request: { query: ScopeQuery },
      responses: answers("Masked values only", z.array(SecretFinding)),
    },
    async (c) => c.json(await readers.run(c.req.raw, "scan", "secrets", c.req.valid("query")), 200),
  );

  return router;
}
