import { hash } from "node:crypto";
import type { toolCall } from "../../drizzle/schema.ts";
import { fingerprint, looseFingerprint } from "../db/fingerprint.ts";
import { type IndexRow, indexRowsOf, textOf } from "../db/search-text.ts";
import { forEachLine, parseLine } from "../sources/lines.ts";
import type { Entry, FileRef, Part, Reader, ReaderState, Request, Utterance } from "../sources/types.ts";
import { type Facts, noFacts, noteEntry, noteMessage } from "./facts.ts";

export type Call = Omit<typeof toolCall.$inferSelect, "sessionId">;
export type SeenRequest = Request & { at: number | undefined; isCopy: boolean };

/** All that is derived from one block. Message numbers and line numbers count from its start. */
export interface Survey {
  messageOffsets: number[];
  indexRows: IndexRow[];
  brokenLines: number[];
  keys: string[];
  requests: SeenRequest[];
  calls: Call[];
  fileRefs: (FileRef & { at: number | undefined })[];
  hints: { key: string; title: string }[];
  facts: Facts;
}

export interface SurveyContext {
  reader: Reader;
  state: ReaderState;
  sourceSessionId: string | undefined;
  /** What the session's other versions already show. */
  repeats?: Set<string> | undefined;
}

export const emptySurvey = (): Survey => ({
  messageOffsets: [],
  indexRows: [],
  brokenLines: [],
  keys: [],
  requests: [],
  calls: [],
  fileRefs: [],
  hints: [],
  facts: noFacts(),
});

/** Equal for a message and its repeat in a rewritten file, however the line is spelt. */
export function identityOfMessage({ ids, at, looseId }: Entry, { role, parts }: Utterance): string {
  const content = parts.map(
    (part) => `${part.type} ${part.callId} ${part.imageUrl?.length} ${contentOf(part)}`,
  );
  return hash("sha1", [ids ? `${ids[0]} ${at}` : (looseId ?? at), role, ...content].join("\0"), "base64");
}

// A tool that rewrites JSON may sort the keys of a call's input.
const contentOf = (part: Part) => (part.type === "tool_use" ? textOf(part).split("\n").sort() : textOf(part));

export const identityOfBrokenLine = (line: Buffer) => hash("sha1", line.toString().trim(), "base64");

export function survey(bytes: Buffer, { reader, state, sourceSessionId, repeats }: SurveyContext): Survey {
  const result = emptySurvey();
  const [ids, looseIds] = [new Set<string>(), new Set<string>()];
  const requests = new Map<string, SeenRequest>();
  const calls = new Map<string, Call>();
  let line = -1;

  forEachLine(bytes, (start, end) => {
    line++;
    const record = parseLine(bytes, start, end);
    if (record === "blank") return;
    if (record === "broken") {
      if (!repeats?.has(identityOfBrokenLine(bytes.subarray(start, end)))) result.brokenLines.push(line);
      return;
    }
    const entry = reader.read(record, state);
    const { at, message, request, titleHint } = entry;
    noteEntry(result.facts, entry);
    if (entry.ids) for (const id of entry.ids) ids.add(id);
    if (entry.looseId) looseIds.add(entry.looseId);
    if (titleHint) result.hints.push({ key: fingerprint(titleHint.recordId), title: titleHint.title });
    // Each line of a response repeats its usage, and the early ones hold only part of the output.
    if (request && sizeOf(request) > sizeOf(requests.get(request.id))) {
      const isCopy = entry.isForked === true || (entry.claims ?? sourceSessionId) !== sourceSessionId;
      requests.set(request.id, { ...request, at, isCopy });
    }
    for (const { callId, isSpawn, isError, spawnName, spillName } of entry.callNotes ?? []) {
      const call = callOf(calls, callId);
      call.isSpawn ||= isSpawn === true;
      call.isError ||= isError === true;
      call.spawnName ??= spawnName ?? null;
      call.spillName ??= spillName ?? null;
    }
    if (!message || repeats?.has(identityOfMessage(entry, message))) return;

    const seq = result.messageOffsets.push(start) - 1;
    noteMessage(result.facts, message);
    noteCalls(calls, message, at ?? null, seq);
    for (const row of indexRowsOf(message, seq)) result.indexRows.push(row);
    for (const ref of entry.fileRefs ?? []) result.fileRefs.push({ ...ref, at });
  });

  result.keys = [...[...ids].map(fingerprint), ...[...looseIds].map(looseFingerprint)];
  result.requests = [...requests.values()];
  result.calls = [...calls.values()];
  return result;
}

const sizeOf = (request: Request | undefined) =>
  request ? request.input + request.output + request.cacheRead + request.cacheWrite : -1;

function noteCalls(calls: Map<string, Call>, { parts }: Utterance, at: number | null, seq: number): void {
  for (const { type, callId, toolName, isError } of parts) {
    if (!callId) continue;
    const call = callOf(calls, callId);
    if (type === "tool_use") {
      call.name ??= toolName ?? "(unknown)";
      call.calledAt ??= at;
    } else {
      call.answeredAt ??= at;
      call.resultSeq ??= seq;
      call.isError ||= isError === true;
    }
  }
}

function callOf(calls: Map<string, Call>, callId: string): Call {
  let call = calls.get(callId);
  if (!call) {
    call = {
      callId,
      name: null,
      calledAt: null,
      answeredAt: null,
      resultSeq: null,
      isError: false,
      isSpawn: false,
      spawnName: null,
      spillName: null,
    };
    calls.set(callId, call);
  }
  return call;
}
