import { type SQL, sql } from "drizzle-orm";
import { session, shownTitle } from "../../drizzle/schema.ts";
import { among, selectRows, selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { looksInside, matchEach, type Scope } from "../lifecycle/filters.ts";
import { hasOwnMark, isHidden, sessionUserStatePredicateForDatabase } from "../lifecycle/visibility.ts";
import type { PaletteEntry, Summary } from "../shapes.ts";

export interface ListOptions extends Scope {
  include_subagents?: boolean;
  /** Nests each session's subagents in it. */
  with_subagents?: boolean;
  /** Zero means all. */
  limit?: number;
  offset?: number;
}

export const NESTING_LEVELS = 5;

export const NEWEST_FIRST = sql`order by ${session.startedAt} desc, ${session.id} desc`;

const ofChildren = (aggregate: string) =>
  sql<number>`(select ${sql.raw(aggregate)} from session child where child.parent_session_id = ${session.id})`;

const SUMMARY_FIELDS = {
  id: session.id,
  tool: session.tool,
  source_session_id: session.sourceSessionId,
  title: shownTitle,
  project_path: session.projectPath,
  git_branch: session.gitBranch,
  model: session.model,
  reasoning_effort: session.effort,
  reasoning_effort_levels: session.effortLevels,
  started_at: session.startedAt,
  ended_at: session.endedAt,
  message_count: session.messageCount,
  total_input_tokens: session.input,
  total_output_tokens: session.output,
  estimated_cost_usd: session.cost,
  unpriced_requests: session.unpricedRequests,
  user_state: sql<"archived" | null>`iif(${hasOwnMark}, 'archived', null)`,
  is_user_archived: isHidden,
  is_archived: session.inAgentArchive,
  is_partial: session.isPartial,
  is_subagent: session.isSubagent,
  parent_session_id: session.parentSessionId,
  spawn_tool_use_id: session.spawnToolUseId,
  agent_id: session.agentId,
  agent_type: session.agentType,
  spawn_depth: session.spawnDepth,
  context_window_tokens: session.contextWindow,
  peak_context_tokens: session.peakContext,
  compaction_count: session.compactionCount,
  subagent_count: ofChildren("count(*)"),
  subagent_estimated_cost_usd: ofChildren("total(child.cost)"),
  ingest_issue_count: session.issueCount,
  size_bytes: session.sizeBytes,
};

// A list without archived sessions need not work out the hidden ones a second time.
const VISIBLE_FIELDS = { ...SUMMARY_FIELDS, user_state: sql<null>`null`, is_user_archived: sql<number>`0` };

/** `rest` orders and cuts the list. */
export async function summariesWhere(
  db: Db,
  where: SQL,
  rest: SQL = sql``,
  fields = SUMMARY_FIELDS,
): Promise<Summary[]> {
  const rows = await selectRows(db, fields, sql`${session} where ${where} ${rest}`);
  return rows.map((row) => ({
    ...row,
    reasoning_effort_levels: JSON.parse(row.reasoning_effort_levels),
    is_user_archived: row.is_user_archived === 1,
  }));
}

/** A search of the content names the session that holds the match, even a subagent. */
async function listScope(db: Db, options: ListOptions): Promise<SQL> {
  const showsSubagents = options.include_subagents || looksInside(options);
  // A subagent that was archived by itself would otherwise be in no list.
  const isListed = sql`(${session.isSubagent} = 0 ${options.archived ? sql`or ${hasOwnMark}` : sql``})`;
  return matchEach(db, options, showsSubagents ? [] : [isListed]);
}

const pageOf = ({ limit, offset = 0 }: ListOptions) =>
  sql`${NEWEST_FIRST} limit ${BigInt(limit || -1)} offset ${BigInt(offset)}`;

export async function listSessions(db: Db, options: ListOptions = {}): Promise<Summary[]> {
  const showsArchived = options.include_archived || options.archived;
  const fields = showsArchived ? SUMMARY_FIELDS : VISIBLE_FIELDS;
  const summaries = await summariesWhere(db, await listScope(db, options), pageOf(options), fields);
  if (options.with_subagents) {
    await nestSubagents(db, summaries, await sessionUserStatePredicateForDatabase(db, showsArchived));
  }
  return summaries;
}

export async function listSessionIds(db: Db, options: ListOptions = {}): Promise<number[]> {
  return selectValues(
    db,
    session.id,
    sql`${session} where ${await listScope(db, options)} ${pageOf(options)}`,
  );
}

export async function nestSubagents(db: Db, tops: Summary[], visible: SQL = sql`true`): Promise<void> {
  let parents = tops.filter((summary) => summary.subagent_count > 0);
  for (let level = 0; level < NESTING_LEVELS && parents.length > 0; level++) {
    const where = sql`${among(
      session.parentSessionId,
      parents.map(({ id }) => id),
    )} and ${visible}`;
    const children = await summariesWhere(db, where, sql`order by ${session.startedAt}, ${session.id}`);
    const childrenOf = Map.groupBy(children, (child) => child.parent_session_id);
    for (const parent of parents) {
      const own = childrenOf.get(parent.id);
      if (own) parent.subagents = own;
    }
    parents = children.filter((summary) => summary.subagent_count > 0);
  }
}

/** Every visible top-level session, with just enough to find it by name. */
export async function paletteEntries(db: Db): Promise<PaletteEntry[]> {
  const { id, projectPath, tool, model, startedAt } = session;
  const fields = { id, title: shownTitle, project: projectPath, tool, model, started_at: startedAt };
  return selectRows(db, fields, sql`${session} where ${await listScope(db, {})} ${NEWEST_FIRST}`);
}
