import { lineEnd, parseLine } from "../sources/lines.ts";
import { readers } from "../sources/readers.ts";
import type { Entry } from "../sources/types.ts";
import type { StoredBlock } from "./blocks.ts";

export const offsetsOf = (block: { messageOffsets: string }): number[] => JSON.parse(block.messageOffsets);

/**
 * What each of a block's records means, read in order so that each knows what the lines before it said.
 * A message that an earlier version already shows has no `seq`. Records other than the messages from
 * `from` up to `to` may be left out.
 */
export function* entriesOf(stored: StoredBlock, from = 0, to = Number.POSITIVE_INFINITY) {
  const { bytes, firstSeq, tool } = stored;
  if (readers[tool].isStateless) {
    for (const [at, start] of offsetsOf(stored).entries()) {
      const seq = firstSeq + at;
      if (seq >= from && seq < to) yield { seq, entry: messageAt(stored, start) };
    }
    return;
  }
  const seqAt = new Map(offsetsOf(stored).map((start, at) => [start, firstSeq + at]));
  const state = JSON.parse(stored.readerState);
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = lineEnd(bytes, start);
    const record = parseLine(bytes, start, end);
    if (typeof record === "object") yield { seq: seqAt.get(start), entry: readers[tool].read(record, state) };
  }
}

/** One message alone: its text and time are right, but not what earlier lines add, such as a Codex model. */
export function messageAt(block: Pick<StoredBlock, "bytes" | "tool" | "readerState">, start: number): Entry {
  const record = parseLine(block.bytes, start, lineEnd(block.bytes, start));
  return typeof record === "string" ? {} : readers[block.tool].read(record, JSON.parse(block.readerState));
}
