// Codex's records have no ids of their own. What a fork repeats is a turn's id, and the order within it.
import { type Json, label, object } from "../json.ts";
import type { Entry, ReaderState } from "../types.ts";

export interface TurnState extends ReaderState {
  threadId?: string | undefined;
  /** The latest turn, even once it is over. */
  turnId?: string | undefined;
  /** The turn whose records `steps` counts. */
  countedTurnId?: string | undefined;
  /** JSON: how many records of each kind the turn has had. */
  steps?: string;
  /** Older versions mark no turn's start, and write its prompt before its id. */
  marksTurns?: boolean;
  isTurnOver?: boolean;
  /** Counts the messages before any turn, which have no id but their place. */
  position?: number;
}

const TURN_ENDS = new Set<unknown>(["task_complete", "turn_aborted"]);
const EVENTS_WITH_TEXT = new Set<unknown>([
  ...["user_message", "agent_message", "agent_reasoning", "item_completed"],
  ...["exec_command_end", "patch_apply_end", "task_complete"],
]);

/** Gives the entry the ids by which a copy of its record can be recognised. */
export function identifyRecord(record: Json, entry: Entry, state: TurnState): void {
  const { message } = entry;
  const { type } = object(record.payload);
  const { turnId } = state;
  if (type === "task_started") state.marksTurns = true;
  if (turnId !== state.countedTurnId)
    Object.assign(state, { countedTurnId: turnId, steps: "{}", isTurnOver: false });
  if (!turnId) {
    if (!message) return;
    state.position = (state.position ?? 0) + 1;
    entry.looseId = `${state.threadId} ${state.position}`;
    return;
  }

  const isTyped = message?.parts.some((part) => !part.isInjected) === true;
  const isPrompt = type === "user_message" || (isTyped && message?.role === "user");
  if (isPrompt && !state.marksTurns && state.steps?.includes("assistant")) state.isTurnOver = true;
  if (state.isTurnOver) {
    // Without an id, a prompt goes with the turn that follows it.
    if (message && state.marksTurns) entry.looseId = `${turnId} ${nextStep(state, "after")}`;
    return;
  }
  // A fork can hold only the start of a turn, so each record with text is known by its place too.
  const hasText = isTyped || (record.type === "event_msg" && EVENTS_WITH_TEXT.has(type));
  entry.ids = [turnId];
  if (hasText) entry.ids.push(`${turnId} ${nextStep(state, `${label(type)} ${message?.role}`)}`);
  if (TURN_ENDS.has(type)) state.isTurnOver = true;
}

function nextStep(state: TurnState, kind: string): string {
  const counts: Record<string, number> = JSON.parse(state.steps ?? "{}");
  counts[kind] = (counts[kind] ?? 0) + 1;
  state.steps = JSON.stringify(counts);
  return `${kind} ${counts[kind]}`;
}
