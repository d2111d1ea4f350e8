import { forEachLine, lineEnd, parseLine } from "../sources/lines.ts";
import { readers } from "../sources/readers.ts";
import type { Entry, Utterance } from "../sources/types.ts";
import type { StoredBlock } from "./blocks.ts";

export interface StoredMessage {
  seq: number;
  /** Where its line starts in the block. */
  start: number;
  entry: Entry;
  message: Utterance;
}

export const offsetsOf = (block: { messageOffsets: string }): number[] => JSON.parse(block.messageOffsets);

/** A transcript block's messages, read in order so that each knows what the lines before it said. */
export function messagesOf(block: StoredBlock): StoredMessage[] {
  const seqAt = new Map(offsetsOf(block).map((start, at) => [start, block.firstSeq + at]));
  if (seqAt.size === 0) return [];
  const state = JSON.parse(block.readerState);
  const messages: StoredMessage[] = [];
  forEachLine(block.bytes, (start, end) => {
    const record = parseLine(block.bytes, start, end);
    if (typeof record === "string") return;
    const entry = readers[block.tool].read(record, state);
    const seq = seqAt.get(start);
    if (seq !== undefined && entry.message) messages.push({ seq, start, entry, message: entry.message });
  });
  return messages;
}

/** One message alone: its text and time are right, but not what earlier lines add, such as a Codex model. */
export function messageAt(block: Pick<StoredBlock, "bytes" | "tool" | "readerState">, start: number): Entry {
  const record = parseLine(block.bytes, start, lineEnd(block.bytes, start));
  return typeof record === "string" ? {} : readers[block.tool].read(record, JSON.parse(block.readerState));
}
