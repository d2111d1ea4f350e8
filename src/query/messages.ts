// Turns stored records into the messages that `show`, the exports and the API give.
import { sql } from "drizzle-orm";
import { block, fileVersion, toolCall } from "../../drizzle/schema.ts";
import { readBlocks } from "../db/blocks.ts";
import { among, selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { entriesOf } from "../db/messages.ts";
import type { Block, Message } from "../shapes.ts";
import type { Part, Request, Utterance } from "../sources/types.ts";
import { readSpill, shownSpillId } from "./spills.ts";

export interface Page {
  offset?: number | undefined;
  /** Zero or absent means all. */
  limit?: number | undefined;
}

// The records of one response, and its usage, can lie on both sides of a page's edge.
const MARGIN = 50;

/** Reads only the blocks that hold the page. Each request's tokens go on one message, so that they add up. */
export async function readMessages(db: Db, id: number, { offset = 0, limit }: Page = {}): Promise<Message[]> {
  const end = limit ? offset + limit : Number.MAX_SAFE_INTEGER - MARGIN;
  const where = sql`${block.sessionId} = ${id} and ${fileVersion.kind} = 'transcript'
    and ${block.firstSeq} < ${end + MARGIN} and ${block.firstSeq} + ${block.messageCount} > ${offset - MARGIN}`;
  const page: Message[] = [];
  const bearers = new Map<string, Message>();
  let reply: Message | undefined;
  for await (const stored of readBlocks(db, where)) {
    for (const { seq, entry } of entriesOf(stored, offset - MARGIN, end + MARGIN)) {
      if (entry.message) {
        // Without a number, it repeats a message of an earlier version.
        const message = seq === undefined ? undefined : shapeOf(seq, entry.at, entry.message);
        if (entry.message.role === "assistant") reply = message;
        if (message && message.seq >= offset && message.seq < end) page.push(message);
      }
      const bearer = entry.request && (bearers.get(entry.request.id) ?? reply);
      if (!entry.request || !bearer) continue;
      bearers.set(entry.request.id, bearer);
      noteUsage(bearer, entry.request);
    }
  }
  await completeResults(db, id, page);
  return page;
}

function noteUsage(message: Message, { input, cacheRead, cacheWrite, output }: Request): void {
  message.context_tokens = Math.max(message.context_tokens ?? 0, input + cacheRead + cacheWrite);
  message.output_tokens = Math.max(message.output_tokens ?? 0, output);
}

/** A result's record does not name its tool, and has only a preview of a large output. */
async function completeResults(db: Db, id: number, messages: Message[]): Promise<void> {
  const results = messages.flatMap(({ blocks }) => blocks.filter((one) => one.block_type === "tool_result"));
  if (results.length === 0) return;
  const callIds = results.flatMap(({ tool_use_id }) => tool_use_id ?? []);
  const calls = await selectRows(
    db,
    { callId: toolCall.callId, name: toolCall.name, spillId: shownSpillId },
    sql`${toolCall} where ${toolCall.sessionId} = ${id} and ${among(toolCall.callId, callIds)}`,
  );
  const callOf = new Map(calls.map((call) => [call.callId as string | null, call]));
  for (const result of results) {
    const { name = null, spillId } = callOf.get(result.tool_use_id) ?? {};
    result.tool_name = name;
    if (spillId) result.tool_result = (await readSpill(db, spillId)) ?? result.tool_result;
  }
}

function shapeOf(seq: number, at: number | undefined, message: Utterance): Message {
  return {
    seq,
    role: message.role,
    timestamp: at === undefined ? null : new Date(at).toISOString(),
    model: message.model ?? null,
    context_tokens: null,
    output_tokens: null,
    is_sidechain: message.isSidechain === true,
    is_compact_boundary: message.compaction !== undefined,
    compact_trigger: message.compaction?.trigger ?? null,
    compact_pre_tokens: message.compaction?.preTokens ?? null,
    is_compact_summary: message.isCompactSummary === true,
    blocks: message.parts.map(blockOf),
  };
}

function blockOf(part: Part, ordinal: number): Block {
  const isResult = part.type === "tool_result";
  return {
    ordinal,
    block_type: part.type,
    text: isResult ? null : (part.text ?? null),
    tool_name: part.toolName ?? null,
    tool_use_id: part.callId ?? null,
    tool_input: part.type === "tool_use" ? inputJson(part.input) : null,
    tool_result: isResult ? (part.text ?? "") : null,
    is_error: part.isError === true,
    is_injected: part.isInjected === true,
    image_url: part.imageUrl ?? null,
  };
}

function inputJson(input: unknown): string {
  try {
    return JSON.stringify(input ?? null);
  } catch {
    return JSON.stringify("(nested too deeply to show; export the session as jsonl)");
  }
}
