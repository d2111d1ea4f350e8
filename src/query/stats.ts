import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { folderName } from "../format.ts";
import { matchEach, type Scope } from "../lifecycle/filters.ts";
import type { Dimension, DimRow, Project, Totals } from "../shapes.ts";
import { localStartDay } from "./local-day.ts";

const sum = (column: SQLWrapper) => sql<number>`ifnull(sum(${column}), 0)`;

// Subagents are not counted as sessions, but their tokens are.
const sessions = sum(sql`not ${session.isSubagent}`);
const cost = sql<
  number | null
>`iif(total(${session.cost}) = 0 and total(${session.unpricedRequests}) > 0, null, total(${session.cost}))`;

const USAGE = {
  input_tokens: sum(session.input),
  output_tokens: sum(session.output),
  cache_read_tokens: sum(session.cacheRead),
  cache_creation_tokens: sum(session.cacheWrite),
  cache_creation_1h_tokens: sum(session.cacheWrite1h),
  reasoning_tokens: sum(session.reasoning),
  estimated_cost_usd: cost,
  unpriced_requests: sum(session.unpricedRequests),
};

const KEYS: Record<Dimension, (db: Db) => SQL<string> | Promise<SQL<string>>> = {
  tool: () => sql`${session.tool}`,
  model: () => sql`ifnull(${session.model}, '(unknown)')`,
  project: () => sql`ifnull(${session.projectPath}, '(none)')`,
  day: async (db) => sql`ifnull(${await localStartDay(db)}, '')`,
};

export const DIMENSIONS = Object.keys(KEYS) as Dimension[];

/** The sessions that a statistic covers. */
export const statsScope = (db: Db, scope: Scope): Promise<SQL> => matchEach(db, scope);

export async function readTotals(db: Db, scope: Scope = {}): Promise<Totals> {
  const fields = {
    sessions,
    messages: sum(session.messageCount),
    tool_calls: sum(session.toolCallCount),
    ...USAGE,
  };
  const [totals] = await selectRows(db, fields, sql`${session} where ${await statsScope(db, scope)}`);
  return totals as Totals;
}

export async function readByDimension(db: Db, dimension: Dimension, scope: Scope = {}): Promise<DimRow[]> {
  const rest = sql`${session} where ${await statsScope(db, scope)} group by 1 order by 2 desc, 1`;
  return selectRows(db, { key: await KEYS[dimension](db), sessions, ...USAGE }, rest);
}

/** A project is only the folder that its sessions name, so it goes when they do. */
export async function listProjects(db: Db, scope: Scope = {}): Promise<Project[]> {
  const rows = await selectRows(
    db,
    {
      id: sql<number>`min(${session.id})`,
      path: sql<string>`${session.projectPath}`,
      sessions,
      estimated_cost_usd: cost,
      last_seen_at: sql<string | null>`max(${session.endedAt})`,
      session_tools: sql<string>`group_concat(distinct ${session.tool})`,
      size_bytes: sum(session.sizeBytes),
    },
    sql`${session} where ${session.projectPath} is not null and ${await statsScope(db, scope)} group by 2 order by 3 desc, 2`,
  );
  return rows.map((row) => ({
    ...row,
    name: folderName(row.path),
    session_tools: row.session_tools.split(",").sort() as Project["session_tools"],
  }));
}
