import { z } from "@hono/zod-openapi";
import type * as Shapes from "../../shapes.ts";
import { cost, int, maybeInt, maybeText, shape, text, tool } from "./shape.ts";

const Usage = z.object({
  sessions: int,
  input_tokens: int,
  output_tokens: int,
  cache_read_tokens: int,
  cache_creation_tokens: int,
  cache_creation_1h_tokens: int,
  reasoning_tokens: int,
  estimated_cost_usd: cost,
  unpriced_requests: int,
});

export const Totals = shape<Shapes.Totals>("Totals")(Usage.extend({ messages: int, tool_calls: int }));

export const DimRow = shape<Shapes.DimRow>("DimRow")(Usage.extend({ key: text }));

export const Project = shape<Shapes.Project>("Project")(
  z.object({
    id: int,
    path: text,
    name: maybeText,
    sessions: int,
    estimated_cost_usd: cost,
    last_seen_at: maybeText,
    session_tools: z.array(tool),
    size_bytes: int,
  }),
);

const CallUsage = z.object({
  calls: int,
  errors: int,
  p50_ms: maybeInt,
  p95_ms: maybeInt,
  last_used_at: maybeText,
});

export const ToolUsage = shape<Shapes.ToolUsage>("ToolUsage")(
  CallUsage.extend({ tool_name: text, tool_kind: z.enum(["builtin", "mcp"]), mcp_server: maybeText }),
);

export const McpUsage = shape<Shapes.McpUsage>("McpUsage")(
  CallUsage.extend({ mcp_server: text, tools: int }),
);

export const FileUsage = shape<Shapes.FileUsage>("FileUsage")(
  z.object({
    key: text,
    project: maybeText,
    reads: int,
    edits: int,
    writes: int,
    deletes: int,
    sessions: int,
    last_touched_at: maybeText,
  }),
);
