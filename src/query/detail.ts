import { eq, sql } from "drizzle-orm";
import { block, fileVersion, session } from "../../drizzle/schema.ts";
import { readBlocks } from "../db/blocks.ts";
import type { Archive, Db } from "../db/connection.ts";
import { messagesOf, type StoredMessage } from "../db/messages.ts";
import { DecantError } from "../errors.ts";
import type { Block, Detail, Message, Stub, Summary } from "../shapes.ts";
import { readers } from "../sources/readers.ts";
import type { Part } from "../sources/types.ts";
import { nestSubagents, summariesWhere } from "./sessions.ts";
import { spillReader } from "./spills.ts";

export interface Page {
  offset?: number | undefined;
  /** Zero or absent means all. */
  limit?: number | undefined;
}

const MESSAGES_PER_READ = 500;

/** A session without its messages. Archived sessions are read like any other. */
export async function readOutline(db: Db, id: number, { offset = 0, limit }: Page = {}): Promise<Detail> {
  const [top] = await summariesWhere(db, eq(session.id, id));
  const [row] = await db.select().from(session).where(eq(session.id, id));
  if (!top || !row) throw new DecantError("session_not_found", `unknown session id: ${id}`);
  await nestSubagents(db, [top]);
  const { summary, subagents } = stubOf(top);
  const paging = {
    message_offset: offset,
    has_more_messages: Boolean(limit) && offset + (limit ?? 0) < row.messageCount,
  };
  return {
    summary,
    messages: [],
    subagents,
    totals: { reply_count: row.replyCount, tool_call_count: row.toolCallCount },
    resume_command: resumeCommand(row),
    message_limit: limit || null,
    ...(limit || offset ? paging : {}),
  };
}

export async function readSession(db: Db, id: number, page: Page = {}): Promise<Detail> {
  return {
    ...(await readOutline(db, id, page)),
    messages: await Array.fromAsync(readMessages(db, id, page)),
  };
}

export const deletedMeanwhile = (id: number) =>
  new DecantError("session_not_found", `session ${id} was deleted while it was being read`);

/** A few hundred messages to a transaction, so that a slow reader, such as a pager, cannot hold up an erasure. */
export async function* streamMessages(
  archive: Archive,
  { id, message_count }: Summary,
  page: Page = {},
): AsyncGenerator<Message> {
  const end = Math.min(message_count, (page.offset ?? 0) + (page.limit || message_count));
  for (let offset = page.offset ?? 0; offset < end; offset += MESSAGES_PER_READ) {
    const limit = Math.min(MESSAGES_PER_READ, end - offset);
    const messages = await archive.read((db) => Array.fromAsync(readMessages(db, id, { offset, limit })));
    if (messages.length === 0) throw deletedMeanwhile(id);
    yield* messages;
  }
}

/** Reads only the blocks that hold the page. */
async function* readMessages(db: Db, id: number, { offset = 0, limit }: Page = {}): AsyncGenerator<Message> {
  const end = limit ? offset + limit : Number.MAX_SAFE_INTEGER;
  const readSpill = await spillReader(db, id);
  const where = sql`${block.sessionId} = ${id} and ${fileVersion.kind} = 'transcript' and ${block.messageCount} > 0
    and ${block.firstSeq} < ${end} and ${block.firstSeq} + ${block.messageCount} > ${offset}`;
  for await (const stored of readBlocks(db, where)) {
    for (const found of messagesOf(stored)) {
      if (found.seq < offset || found.seq >= end) continue;
      const message = shapeOf(found);
      // The transcript has only a preview of a large output.
      for (const part of message.blocks) {
        if (part.block_type === "tool_result")
          part.tool_result = (await readSpill(part.tool_use_id)) ?? part.tool_result;
      }
      yield message;
    }
  }
}

function stubOf({ subagents = [], ...summary }: Summary): Stub {
  const { spawn_tool_use_id, agent_id, agent_type, spawn_depth } = summary;
  return {
    summary,
    messages: [],
    subagents: subagents.map(stubOf),
    spawn_tool_use_id,
    agent_id,
    agent_type,
    spawn_depth,
  };
}

function shapeOf({ seq, entry, message }: StoredMessage): Message {
  const { at, request } = entry;
  return {
    seq,
    role: message.role,
    timestamp: at === undefined ? null : new Date(at).toISOString(),
    model: message.model ?? null,
    context_tokens: request ? request.input + request.cacheRead + request.cacheWrite : null,
    output_tokens: request?.output ?? null,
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

const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Agents look for a session under the folder that it ran in. A subagent is resumed through its root. */
function resumeCommand(row: typeof session.$inferSelect): string | null {
  const id = row.rootSourceId ?? row.sourceSessionId;
  if (id === "" || id.startsWith("-")) return null;
  const command = readers[row.tool].resumeArguments(id).map(shellWord).join(" ");
  return row.projectPath && !row.projectPath.startsWith("-")
    ? `cd ${shellWord(row.projectPath)} && ${command}`
    : command;
}
