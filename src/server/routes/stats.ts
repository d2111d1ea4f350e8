import { z } from "@hono/zod-openapi";
import { FILE_OPERATIONS } from "../../query/files.ts";
import { DIMENSIONS } from "../../query/stats.ts";
import { laneFor } from "../readers.ts";
import { answers, type Backend, newRouter } from "../route.ts";
import { queryFlag, queryNumber, ScopeQuery } from "../schemas/requests.ts";
import { DimRow, FileUsage, McpUsage, Project, ToolUsage, Totals } from "../schemas/stats.ts";

const DEFAULT_FILES = 25;
const DEFAULT_TOOLS = 50;

const limitOr = (fallback: number) => queryNumber.prefault(String(fallback)).describe("0 means all");

const FileQuery = ScopeQuery.extend({
  group: z.enum(["path", "ext"]).optional(),
  op: z.enum(FILE_OPERATIONS).optional(),
  limit: limitOr(DEFAULT_FILES),
});

const CallQuery = ScopeQuery.extend({ limit: limitOr(DEFAULT_TOOLS) });

const get = <const Path extends string, Query extends z.ZodObject>(
  path: Path,
  summary: string,
  query: Query,
) => ({ method: "get", path, summary, request: { query } }) as const;

export function statsRoutes({ readers }: Backend) {
  const router = newRouter();

  router.openapi(
    { ...get("/stats/summary", "Sum tokens and cost", ScopeQuery), responses: answers("The totals", Totals) },
    async (c) => {
      const query = c.req.valid("query");
      return c.json(await readers.run(c.req.raw, laneFor(query, "quick"), "totals", query), 200);
    },
  );

  router.openapi(
    {
      ...get(
        "/stats/by-dimension",
        "Sum tokens and cost by group",
        ScopeQuery.extend({ dim: z.enum(DIMENSIONS) }),
      ),
      responses: answers("Most sessions first", z.array(DimRow)),
    },
    async (c) => {
      const { dim, ...scope } = c.req.valid("query");
      return c.json(await readers.run(c.req.raw, laneFor(scope, "quick"), "byDimension", dim, scope), 200);
    },
  );

  router.openapi(
    {
      ...get("/projects", "List the folders that sessions ran in", ScopeQuery),
      responses: answers("Most sessions first", z.array(Project)),
    },
    async (c) => {
      const query = c.req.valid("query");
      return c.json(await readers.run(c.req.raw, laneFor(query, "quick"), "projects", query), 200);
    },
  );

  router.openapi(
    {
      ...get("/tools/usage", "Count calls by tool", CallQuery.extend({ errors_only: queryFlag })),
      responses: answers("Most calls first", z.array(ToolUsage)),
    },
    async (c) => {
      const { limit, errors_only, ...scope } = c.req.valid("query");
      const rows = await readers.run(c.req.raw, laneFor(scope, "long"), "tools", scope);
      return c.json(
        rows.filter(({ errors }) => !errors_only || errors > 0).slice(0, limit || undefined),
        200,
      );
    },
  );

  router.openapi(
    {
      ...get("/tools/mcp-usage", "Count calls by MCP server", CallQuery),
      responses: answers("Most calls first", z.array(McpUsage)),
    },
    async (c) => {
      const { limit, ...scope } = c.req.valid("query");
      const rows = await readers.run(c.req.raw, laneFor(scope, "long"), "mcpServers", scope);
      return c.json(rows.slice(0, limit || undefined), 200);
    },
  );

  router.openapi(
    {
      ...get("/files", "List the files that agents read and changed", FileQuery),
      responses: answers("Most operations first", z.array(FileUsage)),
    },
    async (c) => {
      const query = c.req.valid("query");
      return c.json(await readers.run(c.req.raw, laneFor(query, "long"), "files", query), 200);
    },
  );

  return router;
}
