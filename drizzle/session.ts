import { sql } from "drizzle-orm";
import {
  type AnySQLiteColumn,
  index,
  integer,
  real,
  sqliteTable,
  text,
  uniqueIndex,
} from "drizzle-orm/sqlite-core";
import type { Tool } from "../src/shapes.ts";

export const tool = () => text("tool").$type<Tool>().notNull();
export const counter = (name: string) => integer(name).notNull().default(0);
export const flag = (name: string) => integer(name, { mode: "boolean" }).notNull().default(false);

export const tokenCounts = () => ({
  input: counter("input_tokens"),
  output: counter("output_tokens"),
  cacheRead: counter("cache_read_tokens"),
  cacheWrite: counter("cache_write_tokens"),
  cacheWrite1h: counter("cache_write_1h_tokens"),
  reasoning: counter("reasoning_tokens"),
});

export const session = sqliteTable(
  "session",
  {
    // AUTOINCREMENT, so that the id of a deleted session never names another.
    id: integer("id").primaryKey({ autoIncrement: true }),
    tool: tool(),
    sourceSessionId: text("source_session_id").notNull(),

    // Lineage as the files state it, whether or not the other end is stored.
    isSubagent: flag("is_subagent"),
    rootSourceId: text("root_source_id"),
    parentSourceId: text("parent_source_id"),
    spawnToolUseId: text("spawn_tool_use_id"),
    spawnName: text("spawn_name"),
    agentId: text("agent_id"),
    agentType: text("agent_type"),
    // Lineage as resolved. The depth is null for sessions whose parents form a cycle.
    parentSessionId: integer("parent_session_id").references((): AnySQLiteColumn => session.id, {
      onDelete: "set null",
    }),
    spawnDepth: integer("spawn_depth"),

    // The best of the next three and the title hints, and exactly what the search index holds.
    title: text("title"),
    customTitle: text("custom_title"),
    aiTitle: text("ai_title"),
    description: text("description"),
    firstPrompt: text("first_prompt"),

    projectPath: text("project_path"),
    gitBranch: text("git_branch"),
    model: text("model"),
    effort: text("effort"),
    effortLevels: text("effort_levels").notNull().default("[]"),
    startedAt: text("started_at"),
    endedAt: text("ended_at"),
    contextWindow: integer("context_window_tokens"),
    peakContext: integer("peak_context_tokens"),

    messageCount: counter("message_count"),
    // Numbers the blocks of saved output in the search index, so it never goes down.
    spillCount: counter("spill_count"),
    replyCount: counter("reply_count"),
    toolCallCount: counter("tool_call_count"),
    compactionCount: counter("compaction_count"),
    issueCount: counter("issue_count"),
    sizeBytes: counter("size_bytes"),
    ...tokenCounts(),
    cost: real("cost"),
    unpricedRequests: counter("unpriced_requests"),

    indexShard: counter("index_shard"),
    isPartial: flag("is_partial"),
    inAgentArchive: flag("in_agent_archive"),
    // Null until a rule needs to know, and again after the session grows or is renamed.
    hasSecret: integer("has_secret", { mode: "boolean" }),
  },
  (table) => [
    uniqueIndex("session_identity").on(table.sourceSessionId, table.tool),
    index("session_newest").on(table.isSubagent, table.startedAt),
    index("session_parent").on(table.parentSessionId).where(sql`parent_session_id is not null`),
    index("session_root").on(table.rootSourceId).where(sql`root_source_id is not null`),
    index("session_declared_parent").on(table.parentSourceId).where(sql`parent_source_id is not null`),
  ],
);

export const shownTitle = sql<string | null>`coalesce(${session.title}, ${session.firstPrompt})`;

export const ownedBySession = () =>
  integer("session_id")
    .notNull()
    .references(() => session.id, { onDelete: "cascade" });
