// What the core returns. The CLI's --json and the HTTP API print these as they are, so the field
// names are a public interface. Types only: the web UI imports this file too.

export type Tool = "claude_code" | "codex";
export type Role = "user" | "assistant" | "system" | "tool" | "other";
export type BlockType = "text" | "thinking" | "tool_use" | "tool_result" | "web_search" | "image" | "other";

/** One vocabulary for every command and route. Values are as the user typed them. */
export interface Filters {
  project?: string[];
  tool?: string;
  model?: string;
  from?: string;
  to?: string;
  older_than?: string;
  archived?: boolean;
  contains?: string;
  has_secret?: boolean;
}

export interface Selection extends Filters {
  /** A string is as a person types it; a number is a local id and nothing else. */
  ids?: (string | number)[];
  all?: boolean;
  ignore_missing?: boolean;
  with_copies?: boolean;
}

export interface Summary {
  id: number;
  tool: Tool;
  source_session_id: string;
  title: string | null;
  project_path: string | null;
  git_branch: string | null;
  model: string | null;
  reasoning_effort: string | null;
  reasoning_effort_levels: string[];
  started_at: string | null;
  ended_at: string | null;
  message_count: number;
  total_input_tokens: number;
  total_output_tokens: number;
  /** Null when no request has a known price; `unpriced_requests` says how many it leaves out. */
  estimated_cost_usd: number | null;
  unpriced_requests: number;
  user_state: "archived" | null;
  is_user_archived: boolean;
  is_archived: boolean;
  /** Records copied from a deleted session were left out. */
  is_partial: boolean;
  is_subagent: boolean;
  parent_session_id: number | null;
  spawn_tool_use_id: string | null;
  agent_id: string | null;
  agent_type: string | null;
  spawn_depth: number | null;
  context_window_tokens: number | null;
  peak_context_tokens: number | null;
  compaction_count: number;
  subagent_count: number;
  subagent_estimated_cost_usd: number;
  ingest_issue_count: number;
  size_bytes: number;
  subagents?: Summary[];
}

export interface Block {
  ordinal: number;
  block_type: BlockType;
  text: string | null;
  tool_name: string | null;
  tool_use_id: string | null;
  /** JSON inside a string. */
  tool_input: string | null;
  tool_result: string | null;
  is_error: boolean;
  /** Text that the agent added to the user's turn. */
  is_injected: boolean;
  /** A `data:` URL. */
  image_url: string | null;
}

export interface Message {
  seq: number;
  role: Role;
  timestamp: string | null;
  model: string | null;
  context_tokens: number | null;
  output_tokens: number | null;
  is_sidechain: boolean;
  is_compact_boundary: boolean;
  compact_trigger: string | null;
  compact_pre_tokens: number | null;
  is_compact_summary: boolean;
  blocks: Block[];
}

export interface Stub {
  summary: Summary;
  messages: [];
  subagents: Stub[];
  spawn_tool_use_id: string | null;
  agent_id: string | null;
  agent_type: string | null;
  spawn_depth: number | null;
}

export interface Detail {
  summary: Summary;
  messages: Message[];
  subagents: Stub[];
  totals: { reply_count: number; tool_call_count: number };
  resume_command: string | null;
  message_limit: number | null;
  message_offset?: number;
  has_more_messages?: boolean;
}

export interface Hit {
  session_id: number;
  session_title: string | null;
  tool: Tool;
  block_id: number;
  snippet: string;
  message_seq: number;
  timestamp: string | null;
  project: string | null;
  role: Role;
  block_type: BlockType | "title";
  href: string;
}

export interface PaletteEntry {
  id: number;
  title: string | null;
  project: string | null;
  tool: Tool;
  model: string | null;
  started_at: string | null;
}

export interface Usage {
  sessions: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_creation_tokens: number;
  cache_creation_1h_tokens: number;
  reasoning_tokens: number;
  estimated_cost_usd: number | null;
  unpriced_requests: number;
}

export interface Totals extends Usage {
  messages: number;
  tool_calls: number;
}

export type Dimension = "tool" | "model" | "project" | "day";

export interface DimRow extends Usage {
  key: string;
}

export interface Project {
  id: number;
  path: string;
  name: string | null;
  sessions: number;
  estimated_cost_usd: number | null;
  last_seen_at: string | null;
  session_tools: Tool[];
  size_bytes: number;
}

export interface ArchiveInfo {
  path: string;
  size_bytes: number;
  schema_version: number;
  sessions: number;
  messages: number;
  tool_calls: number;
  file_refs: number;
  tombstones: number;
  /** The stored transcripts before and after compression. */
  source_bytes: number;
  compressed_bytes: number;
  /** What `db vacuum` gives back. */
  freelist_bytes: number;
}

export type Action = "archive" | "unarchive" | "delete";

export interface PlannedSession {
  id: number;
  tool: Tool;
  source_session_id: string;
  title: string | null;
  project_path: string | null;
  started_at: string | null;
  ended_at: string | null;
  is_subagent: boolean;
  size_bytes: number;
}

/** A session that a delete rule keeps from being stored. */
export type UnstoredSession = Omit<PlannedSession, "id" | "title" | "is_subagent" | "size_bytes">;

/** What an action would do. Applying it acts on `selected` and their descendants, never on a new match. */
export interface Plan {
  action: Action;
  selected: number[];
  /** The selected sessions and their descendants. */
  sessions: PlannedSession[];
  /** Delete only: sessions that stay and hold copies of the deleted records. */
  copies_in: PlannedSession[];
  /** Delete only: parents that stay and keep their own record of a deleted subagent. */
  parents_keeping: PlannedSession[];
  /** Delete only: source files that still hold the text. */
  sources_remaining: string[];
  /** Delete only: sessions with no source left, which no lift can bring back. */
  without_source: number[];
}

export interface Outcome {
  plan: Plan;
  /** False while another process's read keeps deleted text in the write-ahead log. */
  erased: boolean;
  freelist_bytes: number;
}

export type RuleAction = "archive" | "delete" | "keep";

export interface Rule {
  id: number;
  action: RuleAction;
  /** Empty means every session. */
  filters: Filters;
  created_at: string;
}

/** What a change of rules would do to the sessions stored now. */
export interface RulePreview {
  archive: Plan;
  delete: Plan;
  /** Sessions that the added rule matches and no rule will take: kept, unarchived or lifted ones. */
  kept: PlannedSession[];
}

export interface Tombstone {
  tool: Tool;
  source_session_id: string;
  source_path: string | null;
  deleted_at: string;
}

export interface SecretFinding {
  kind: string;
  masked: string;
  session_id: number;
  message_seq: number | null;
  count: number;
}

export interface SyncProblem {
  code: "unparsed_line" | "line_too_long" | "unreadable_file";
  path: string;
  line: number | null;
  detail: string;
}

export interface SyncProgress {
  scanned: number;
  ingested: number;
  skipped: number;
  failed: number;
  total: number;
  bytes_done: number;
  bytes_total: number;
}

export interface SyncReport {
  scanned: number;
  ingested: number;
  skipped: number;
  issues: number;
  issues_by_code: Record<string, number>;
  failed: number;
  /** The first hundred. */
  problems: SyncProblem[];
  /** New sessions that a delete rule kept out. */
  excluded: number;
  /** Stored sessions found to descend from a deleted one, and erased. */
  inherited: number[];
  archived_by_rule: number[];
  deleted_by_rule: number[];
  erased: boolean;
  cancelled: boolean;
}

export interface FileUsage {
  key: string;
  project: string | null;
  reads: number;
  edits: number;
  writes: number;
  deletes: number;
  sessions: number;
  last_touched_at: string | null;
}

export interface CallUsage {
  calls: number;
  errors: number;
  p50_ms: number | null;
  p95_ms: number | null;
  last_used_at: string | null;
}

export interface ToolUsage extends CallUsage {
  tool_name: string;
  tool_kind: "builtin" | "mcp";
  mcp_server: string | null;
}

export interface McpUsage extends CallUsage {
  mcp_server: string;
  tools: number;
}
