import { z } from "@hono/zod-openapi";
import type * as Shapes from "../../shapes.ts";
import { cost, flag, int, maybeInt, maybeText, shape, text, tool } from "./shape.ts";

const role = z.enum(["user", "assistant", "system", "tool", "other"]);
const blockType = z.enum(["text", "thinking", "tool_use", "tool_result", "web_search", "image", "other"]);

const SPAWN = {
  spawn_tool_use_id: maybeText,
  agent_id: maybeText,
  agent_type: maybeText,
  spawn_depth: maybeInt,
};

/** A list of the schema that is being defined. */
const listOfSelf = <Shape>(name: string) =>
  z.array(z.custom<Shape>()).openapi({ type: "array", items: { $ref: `#/components/schemas/${name}` } });

export const Summary = shape<Shapes.Summary>("Summary")(
  z.object({
    id: int,
    tool,
    source_session_id: text,
    title: maybeText,
    project_path: maybeText,
    git_branch: maybeText,
    model: maybeText,
    reasoning_effort: maybeText,
    reasoning_effort_levels: z.array(text),
    started_at: maybeText,
    ended_at: maybeText,
    message_count: int,
    total_input_tokens: int,
    total_output_tokens: int,
    estimated_cost_usd: cost,
    unpriced_requests: int,
    user_state: z.literal("archived").nullable(),
    is_user_archived: flag,
    is_archived: flag,
    is_partial: flag,
    is_subagent: flag,
    parent_session_id: maybeInt,
    ...SPAWN,
    context_window_tokens: maybeInt,
    peak_context_tokens: maybeInt,
    compaction_count: int,
    subagent_count: int,
    subagent_estimated_cost_usd: z.number(),
    ingest_issue_count: int,
    size_bytes: int,
    subagents: listOfSelf<Shapes.Summary>("Summary").optional(),
  }),
);

const Block = shape<Shapes.Block>("Block")(
  z.object({
    ordinal: int,
    block_type: blockType,
    text: maybeText,
    tool_name: maybeText,
    tool_use_id: maybeText,
    tool_input: maybeText,
    tool_result: maybeText,
    is_error: flag,
    is_injected: flag,
    image_url: maybeText,
  }),
);

const Message = shape<Shapes.Message>("Message")(
  z.object({
    seq: int,
    role,
    timestamp: maybeText,
    model: maybeText,
    context_tokens: maybeInt,
    output_tokens: maybeInt,
    is_sidechain: flag,
    is_compact_boundary: flag,
    compact_trigger: maybeText,
    compact_pre_tokens: maybeInt,
    is_compact_summary: flag,
    blocks: z.array(Block),
  }),
);

const Stub = shape<Shapes.Stub>("Stub")(
  z.object({
    summary: Summary,
    messages: z.tuple([]).openapi({ type: "array", maxItems: 0 }),
    subagents: listOfSelf<Shapes.Stub>("Stub"),
    ...SPAWN,
  }),
);

export const Detail = shape<Shapes.Detail>("Detail")(
  z.object({
    summary: Summary,
    messages: z.array(Message),
    subagents: z.array(Stub),
    totals: z.object({ reply_count: int, tool_call_count: int }),
    resume_command: maybeText,
    message_limit: maybeInt,
    message_offset: int.optional(),
    has_more_messages: flag.optional(),
  }),
);

export const Hit = shape<Shapes.Hit>("Hit")(
  z.object({
    session_id: int,
    session_title: maybeText,
    tool,
    block_id: int,
    snippet: text,
    message_seq: int,
    timestamp: maybeText,
    project: maybeText,
    role,
    block_type: z.enum([...blockType.options, "title"]),
    href: text,
  }),
);

export const PaletteEntry = shape<Shapes.PaletteEntry>("PaletteEntry")(
  z.object({ id: int, title: maybeText, project: maybeText, tool, model: maybeText, started_at: maybeText }),
);

export const SecretFinding = shape<Shapes.SecretFinding>("SecretFinding")(
  z.object({ kind: text, masked: text, session_id: int, message_seq: maybeInt, count: int }),
);
