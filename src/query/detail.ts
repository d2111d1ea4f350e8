import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { among, selectRows } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import { DecantError } from "../errors.ts";
import type { Detail, Message, Stub, Summary } from "../shapes.ts";
import { readers } from "../sources/readers.ts";
import { type Page, readMessages } from "./messages.ts";
import { nestSubagents, summariesWhere } from "./sessions.ts";

export type { Page };

const MESSAGES_PER_READ = 500;

/** Sessions without their messages, in the order of `ids`. Archived sessions are read like any other. */
export async function readOutlines(
  db: Db,
  ids: number[],
  { offset = 0, limit }: Page = {},
): Promise<Detail[]> {
  const tops = await summariesWhere(db, among(session.id, ids));
  await nestSubagents(db, tops);
  const { id, rootSourceId, replyCount, toolCallCount } = session;
  const rows = await selectRows(
    db,
    { id, rootSourceId, replyCount, toolCallCount },
    sql`${session} where ${among(id, ids)}`,
  );
  return ids.map((wanted) => {
    const [top, row] = [tops.find(({ id }) => id === wanted), rows.find(({ id }) => id === wanted)];
    if (!top || !row) throw new DecantError("session_not_found", `unknown session id: ${wanted}`);
    const { summary, subagents } = stubOf(top);
    const paging = {
      message_offset: offset,
      has_more_messages: Boolean(limit) && offset + (limit ?? 0) < summary.message_count,
    };
    return {
      summary,
      messages: [],
      subagents,
      totals: { reply_count: row.replyCount, tool_call_count: row.toolCallCount },
      resume_command: resumeCommand(summary, row.rootSourceId ?? summary.source_session_id),
      message_limit: limit || null,
      ...(limit || offset ? paging : {}),
    };
  });
}

export const readOutline = async (db: Db, id: number, page?: Page) =>
  (await readOutlines(db, [id], page))[0] as Detail;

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
function resumeCommand({ tool, project_path: folder }: Summary, rootId: string): string | null {
  if (rootId === "" || rootId.startsWith("-")) return null;
  const command = readers[tool].resumeArguments(rootId).map(shellWord).join(" ");
  return folder && !folder.startsWith("-") ? `cd ${shellWord(folder)} && ${command}` : command;
}
