import { appendFileSync, closeSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

export type Stream = AsyncIterable<string | Buffer> | Iterable<string>;

/** Through a new file, so that an older one's mode is not kept and a link is not followed. */
export async function writePrivately(path: string, content: Stream): Promise<void> {
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  const unfinished = join(
    dirname(path),
    `.decant-${process.pid}-${Math.random().toString(36).slice(2)}.partial`,
  );
  const descriptor = openSync(unfinished, "wx", PRIVATE_FILE);
  try {
    try {
      await writeInBulk(content, (bytes) => appendFileSync(descriptor, bytes));
    } finally {
      closeSync(descriptor);
    }
    renameSync(unfinished, path);
  } catch (error) {
    rmSync(unfinished, { force: true });
    throw error;
  }
}

const WRITE_CHARACTERS = 64 << 10;

/** Joins small strings, since each write is a system call. */
export async function writeInBulk(content: Stream, write: (data: string | Buffer) => unknown): Promise<void> {
  let pending = "";
  for await (const piece of content) {
    if (typeof piece === "string") pending += piece;
    if (typeof piece === "string" && pending.length < WRITE_CHARACTERS) continue;
    if (pending) await write(pending);
    pending = "";
    if (typeof piece !== "string") await write(piece);
  }
  if (pending) await write(pending);
}
