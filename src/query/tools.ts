import { sql } from "drizzle-orm";
import { toolCall } from "../../drizzle/schema.ts";
import { selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import type { Scope } from "../lifecycle/filters.ts";
import { idsWhere } from "../lifecycle/tree.ts";
import type { CallUsage, McpUsage, ToolUsage } from "../shapes.ts";
import { statsScope } from "./stats.ts";

const serverOf = (toolName: string) => /^mcp__(.+?)__/s.exec(toolName)?.[1] ?? null;

type Tally = Awaited<ReturnType<typeof tallyTools>>[number];

/** A call that a fork repeats counts once. */
async function tallyTools(db: Db, scope: Scope, namePattern = "*") {
  const calls = sql`(select ${toolCall.name} as name, max(${toolCall.isError}) as failed, min(${toolCall.calledAt}) as at,
      max(${toolCall.answeredAt} - ${toolCall.calledAt}) as took
    from ${toolCall} not indexed where ${toolCall.name} glob ${namePattern} and +${toolCall.sessionId} in ${idsWhere(await statsScope(db, scope))}
    group by ${toolCall.callId}, ${toolCall.name})`;
  return selectRows(
    db,
    {
      name: sql<string>`name`,
      calls: sql<number>`count(*)`,
      errors: sql<number>`sum(failed)`,
      lastAt: sql<number | null>`max(at)`,
      durations: sql<string>`'[' || ifnull(group_concat(took) filter (where took >= 0), '') || ']'`,
    },
    sql`${calls} group by name order by name`,
  );
}

function usageOf(tallies: Tally[]): CallUsage {
  const durations = Float64Array.from(
    tallies.flatMap(({ durations }): number[] => JSON.parse(durations)),
  ).sort();
  const percentile = (share: number) => durations[Math.ceil(durations.length * share) - 1] ?? null;
  const lastAt = tallies.reduce((latest, tally) => Math.max(latest, tally.lastAt ?? -1), -1);
  return {
    calls: tallies.reduce((sum, { calls }) => sum + calls, 0),
    errors: tallies.reduce((sum, { errors }) => sum + errors, 0),
    p50_ms: percentile(0.5),
    p95_ms: percentile(0.95),
    last_used_at: lastAt < 0 ? null : new Date(lastAt).toISOString(),
  };
}

const mostCallsFirst = (a: CallUsage, b: CallUsage) => b.calls - a.calls;

export async function readToolUsage(db: Db, scope: Scope = {}): Promise<ToolUsage[]> {
  const rows = (await tallyTools(db, scope)).map((tally): ToolUsage => {
    const server = serverOf(tally.name);
    return {
      tool_name: tally.name,
      tool_kind: server ? "mcp" : "builtin",
      mcp_server: server,
      ...usageOf([tally]),
    };
  });
  return rows.sort(mostCallsFirst);
}

export async function readMcpUsage(db: Db, scope: Scope = {}): Promise<McpUsage[]> {
  const byServer = Map.groupBy(await tallyTools(db, scope, "mcp__*"), ({ name }) => serverOf(name));
  const rows = [...byServer].flatMap(([server, tallies]) =>
    server ? { mcp_server: server, tools: tallies.length, ...usageOf(tallies) } : [],
  );
  return rows.sort(mostCallsFirst);
}
