import { eq } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import type { Archive, Db } from "../db/connection.ts";
import { columnsOf } from "../db/text-as-bytes.ts";
import { DecantError } from "../errors.ts";
import type { Detail, Message, Stub, Summary } from "../shapes.ts";
import { readers } from "../sources/readers.ts";
import { type Page, readMessages } from "./messages.ts";
import { nestSubagents, summariesWhere } from "./sessions.ts";

export type { Page };

const MESSAGES_PER_READ = 500;

/** A session without its messages. Archived sessions are read like any other. */
export async function readOutline(db: Db, id: number, { offset = 0, limit }: Page = {}): Promise<Detail> {
  const [top] = await summariesWhere(db, eq(session.id, id));
  const [row] = await db.select(columnsOf(session)).from(session).where(eq(session.id, id));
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
    messages: await readMessages(db, id, page),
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
    const messages = await archive.read((db) => readMessages(db, id, { offset, limit }));
    if (messages.length === 0) throw deletedMeanwhile(id);
    yield* messages;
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
