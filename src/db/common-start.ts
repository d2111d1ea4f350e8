import { NEWLINE } from "../sources/lines.ts";

export interface CommonStart {
  /** How many bytes the two have in common, and where the last whole line of those ends. */
  length: number;
  lineEnd: number;
  hasFileEnded: boolean;
  hasVersionEnded: boolean;
}

/** Compares a file with a stored version, reading no further than they agree. */
export async function commonStart(
  file: AsyncIterable<Buffer>,
  stored: AsyncIterable<Buffer>,
): Promise<CommonStart> {
  const [fileStream, storedStream] = [file[Symbol.asyncIterator](), stored[Symbol.asyncIterator]()];
  const refill = async (
    rest: Buffer | undefined,
    stream: AsyncIterator<Buffer>,
  ): Promise<Buffer | undefined> => (rest?.length === 0 ? refill((await stream.next()).value, stream) : rest);
  let [ours, theirs]: (Buffer | undefined)[] = [Buffer.alloc(0), Buffer.alloc(0)];
  let [length, lineEnd] = [0, 0];
  try {
    for (;;) {
      [ours, theirs] = [await refill(ours, fileStream), await refill(theirs, storedStream)];
      if (!ours || !theirs) return { length, lineEnd, hasFileEnded: !ours, hasVersionEnded: !theirs };
      const span = Math.min(ours.length, theirs.length);
      let same = ours.compare(theirs, 0, span, 0, span) === 0 ? span : 0;
      while (same < span && ours[same] === theirs[same]) same++;
      const newline = ours.subarray(0, same).lastIndexOf(NEWLINE);
      if (newline !== -1) lineEnd = length + newline + 1;
      length += same;
      if (same < span) return { length, lineEnd, hasFileEnded: false, hasVersionEnded: false };
      [ours, theirs] = [ours.subarray(span), theirs.subarray(span)];
    }
  } finally {
    await Promise.all([fileStream.return?.(), storedStream.return?.()]);
  }
}
