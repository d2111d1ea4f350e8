import { closeSync, constants, createReadStream, fstatSync, openSync, readSync } from "node:fs";
import { createZstdDecompress } from "node:zlib";
import { messageOf } from "../errors.ts";
import type { Json } from "../sources/json.ts";
import { forEachLine, lineEnd, NEWLINE, parseLine } from "../sources/lines.ts";

export const BLOCK_BYTES = 512 << 10;
export const MAX_LINE_BYTES = 128 << 20;
const PROBE_BYTES = 32 << 10;

export type Range = [start: number, end: number];

/** A file, or only some ranges of it when copies of deleted records must stay out. */
export interface Content {
  path: string;
  keep?: Range[] | undefined;
}

export interface Chunk {
  bytes: Buffer;
  /** `tail` is a last line that is still being written; `oversize` is a piece of a line past the limit. */
  kind: "lines" | "tail" | "oversize";
}

class BadCompression extends Error {}

/** A failure of the file that is being read, rather than of the archive. */
export const isSourceError = (error: unknown) =>
  error instanceof BadCompression || (error instanceof Error && "syscall" in error);

export const isCompressed = (path: string) => path.endsWith(".jsonl.zst");

/** The content's bytes from offset `from`. */
export function readBytes({ path, keep }: Content, from = 0, size = BLOCK_BYTES): AsyncIterable<Buffer> {
  if (!keep && !isCompressed(path)) return readPlain(path, from, size);
  const whole = isCompressed(path) ? readCompressed(path, size) : readPlain(path, 0, size);
  return slice(keep ? slice(whole, keep) : whole, [[from, Number.POSITIVE_INFINITY]]);
}

async function* readPlain(path: string, from: number, size: number): AsyncGenerator<Buffer> {
  const descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    const end = fstatSync(descriptor).size;
    for (let position = from; position < end; ) {
      const buffer = Buffer.allocUnsafeSlow(Math.min(size, end - position));
      const length = readSync(descriptor, buffer, 0, buffer.length, position);
      if (length === 0) return;
      // Reading the last line's start again is cheaper than joining it to the next buffer.
      const lines = length === BLOCK_BYTES ? buffer.lastIndexOf(NEWLINE) + 1 : 0;
      position += lines || length;
      yield buffer.subarray(0, lines || length);
    }
  } finally {
    closeSync(descriptor);
  }
}

async function* readCompressed(path: string, chunkSize: number): AsyncGenerator<Buffer> {
  const file = createReadStream(path);
  const plain = createZstdDecompress({ chunkSize });
  file.on("error", (error) => plain.destroy(error));
  try {
    yield* file.pipe(plain);
  } catch (error) {
    throw error instanceof Error && "syscall" in error
      ? error
      : new BadCompression(`not valid zstd: ${messageOf(error)}`);
  } finally {
    file.destroy();
  }
}

/** The given ranges of a stream, which are in order. */
async function* slice(stream: AsyncIterable<Buffer>, ranges: Range[]): AsyncGenerator<Buffer> {
  let [offset, next] = [0, 0];
  for await (const bytes of stream) {
    const pieces: Buffer[] = [];
    for (let range = ranges[next]; range && range[0] < offset + bytes.length; range = ranges[++next]) {
      pieces.push(bytes.subarray(Math.max(0, range[0] - offset), Math.min(bytes.length, range[1] - offset)));
      if (range[1] > offset + bytes.length) break;
    }
    offset += bytes.length;
    if (pieces.length > 0) yield Buffer.concat(pieces);
  }
}

/** Cuts a stream at line ends. */
export async function* chunksOf(stream: AsyncIterable<Buffer>): AsyncGenerator<Chunk> {
  let pending: Buffer[] = [];
  let pendingSize = 0;
  let isOversize = false;
  for await (let bytes of stream) {
    const firstEnd = lineEnd(bytes, 0);
    if (isOversize || pendingSize + firstEnd > MAX_LINE_BYTES) {
      for (const piece of [...pending, bytes.subarray(0, firstEnd)]) yield { bytes: piece, kind: "oversize" };
      isOversize = bytes[firstEnd - 1] !== NEWLINE;
      [pending, pendingSize, bytes] = [[], 0, bytes.subarray(firstEnd)];
    }
    const cut = bytes.lastIndexOf(NEWLINE) + 1;
    if (cut > 0) {
      const lines =
        pendingSize > 0 ? Buffer.concat([...pending, bytes.subarray(0, cut)]) : bytes.subarray(0, cut);
      [pending, pendingSize] = [[], 0];
      yield { bytes: lines, kind: "lines" };
    }
    if (cut < bytes.length) pending.push(bytes.subarray(cut));
    pendingSize += bytes.length - cut;
  }
  if (pendingSize === 0) return;
  const last = Buffer.concat(pending);
  yield { bytes: last, kind: typeof parseLine(last, 0, last.length) === "object" ? "lines" : "tail" };
}

/** Parses lazily and reads little, since most callers want only the first few. */
export async function* readRecords(content: Content): AsyncGenerator<Json> {
  for await (const { bytes, kind } of chunksOf(readBytes(content, 0, PROBE_BYTES))) {
    for (let start = 0; kind === "lines" && start < bytes.length; ) {
      const end = lineEnd(bytes, start);
      const record = parseLine(bytes, start, end);
      if (typeof record === "object") yield record;
      start = end;
    }
  }
}

export function countLines(bytes: Buffer): number {
  let count = 0;
  forEachLine(bytes, (_, end) => {
    if (bytes[end - 1] === NEWLINE) count++;
  });
  return count;
}
