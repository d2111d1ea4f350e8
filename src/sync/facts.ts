import type { session } from "../../drizzle/schema.ts";
import { asTyped } from "../sources/typed-text.ts";
import type { Entry, Utterance } from "../sources/types.ts";

type SessionRow = typeof session.$inferSelect;

/** What a run of records says about its session. */
export interface Facts {
  firstAt?: number | undefined;
  lastAt?: number | undefined;
  cwd?: string | undefined;
  gitBranch?: string | undefined;
  firstPrompt?: string | undefined;
  customTitle?: string | undefined;
  aiTitle?: string | undefined;
  model?: string | undefined;
  contextWindow?: number | undefined;
  /** The latest comes last. */
  efforts: string[];
  peakContext: number;
  replies: number;
  toolCalls: number;
  compactions: number;
}

const PROMPT_TITLE_LENGTH = 120;
const BARE_COMMAND = /^\/\S+$/;

export const noFacts = (): Facts => ({
  efforts: [],
  peakContext: 0,
  replies: 0,
  toolCalls: 0,
  compactions: 0,
});

export function noteEntry(facts: Facts, entry: Entry): void {
  const { at, request, effort } = entry;
  if (at !== undefined) {
    facts.firstAt = Math.min(at, facts.firstAt ?? at);
    facts.lastAt = Math.max(at, facts.lastAt ?? at);
  }
  facts.cwd ??= entry.cwd;
  facts.gitBranch ??= entry.gitBranch;
  facts.model ??= entry.model;
  facts.customTitle = entry.customTitle ?? facts.customTitle;
  facts.aiTitle = entry.aiTitle ?? facts.aiTitle;
  facts.contextWindow = entry.contextWindow ?? facts.contextWindow;
  if (effort && effort !== facts.efforts.at(-1)) facts.efforts.push(effort);
  if (request)
    facts.peakContext = Math.max(facts.peakContext, request.input + request.cacheRead + request.cacheWrite);
}

export function noteMessage(facts: Facts, message: Utterance): void {
  facts.model ??= message.model;
  if (message.compaction) facts.compactions++;
  if (message.role === "assistant" && message.parts.some(({ type }) => type !== "thinking")) facts.replies++;
  for (const part of message.parts) if (part.type === "tool_use") facts.toolCalls++;
  if (message.role === "user" && isOpen(facts.firstPrompt))
    facts.firstPrompt = betterPrompt(facts.firstPrompt, promptOf(message));
}

// `/clear` or `/model` names a session only until the user says something.
const isOpen = (prompt: string | null | undefined) => !prompt || BARE_COMMAND.test(prompt);

function betterPrompt<T extends string | null | undefined>(
  earlier: T,
  later: string | undefined,
): T | string {
  if (later === undefined || !isOpen(earlier)) return earlier;
  return earlier && isOpen(later) ? earlier : later;
}

function promptOf({ parts }: Utterance): string | undefined {
  const typed = parts.find((part) => part.type === "text" && !part.isInjected && part.text?.trim())?.text;
  const line = asTyped(typed?.trimStart() ?? "")
    .slice(0, 2000)
    .replace(/[\s\0]+/g, " ")
    .trim();
  if (!line) return undefined;
  return (
    line.length > PROMPT_TITLE_LENGTH ? `${line.slice(0, PROMPT_TITLE_LENGTH - 1)}…` : line
  ).toWellFormed();
}

const iso = (at: number | undefined) => (at === undefined ? null : new Date(at).toISOString());

export function applyFacts(row: SessionRow, facts: Facts): void {
  const [first, last] = [iso(facts.firstAt), iso(facts.lastAt)];
  if (first && (!row.startedAt || first < row.startedAt)) row.startedAt = first;
  if (last && (!row.endedAt || last > row.endedAt)) row.endedAt = last;
  row.projectPath ??= facts.cwd ?? null;
  row.gitBranch ??= facts.gitBranch ?? null;
  row.model ??= facts.model ?? null;
  row.firstPrompt = betterPrompt(row.firstPrompt, facts.firstPrompt);
  row.customTitle = facts.customTitle ?? row.customTitle;
  row.aiTitle = facts.aiTitle ?? row.aiTitle;
  row.contextWindow = facts.contextWindow ?? row.contextWindow;
  row.peakContext = Math.max(row.peakContext ?? 0, facts.peakContext) || null;
  row.replyCount += facts.replies;
  row.toolCallCount += facts.toolCalls;
  row.compactionCount += facts.compactions;
  if (facts.efforts.length === 0) return;
  row.effort = facts.efforts.at(-1) ?? null;
  row.effortLevels = JSON.stringify([...new Set([...JSON.parse(row.effortLevels), ...facts.efforts])]);
}
