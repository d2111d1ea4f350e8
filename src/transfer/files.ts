// Call these before the archive is opened: FILE may name it, and closing FILE would drop its locks.
import { createReadStream, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { SQLITE_MAGIC } from "../db/files.ts";
import { readUntouched } from "../db/read-only.ts";
import { DecantError, invalid, messageOf } from "../errors.ts";
import { formatBytes } from "../format.ts";
import type { Root } from "../sync/roots.ts";
import { cannotImport, FORMAT, MAX_STATE_BYTES, parseState } from "./state-file.ts";
import type { Translation } from "./upstream.ts";
import { readUpstreamRows } from "./upstream-database.ts";

const START_BYTES = 256;

/** Reads a state file or upstream's database. `-` is the standard input. */
export async function loadState(path: string, roots: Root[]): Promise<Translation> {
  const name = path === "-" ? "the standard input" : path;
  try {
    if (path !== "-" && (await startOf(path))?.startsWith(SQLITE_MAGIC)) {
      const rows = await readUntouched(path, readUpstreamRows);
      return await (await import("./upstream.ts")).translate(rows, roots);
    }
    const bytes = await readUpToLimit(path === "-" ? process.stdin : createReadStream(path));
    return { state: parseState(bytes, name), unplaced: [] };
  } catch (error) {
    if (error instanceof DecantError) throw error;
    // Drizzle's wrapper quotes the whole query.
    throw cannotImport(name, messageOf(error instanceof Error && "params" in error ? error.cause : error));
  }
}

/** A slip of the hand must not replace the archive, a transcript or a device. */
export async function refuseToOverwrite(path: string): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })) return;
  const start = await startOf(path);
  if (start !== "" && !new RegExp(`^\\W*format\\W+${FORMAT}"`).test(start ?? ""))
    throw invalid(`${path} exists and is not a state file, so it was not replaced`);
}

/** Undefined for anything but a regular file: reading a pipe would use it up. */
async function startOf(path: string): Promise<string | undefined> {
  if (!statSync(path).isFile()) return undefined;
  return (await readUpToLimit(createReadStream(path, { end: START_BYTES }))).toString("latin1");
}

async function readUpToLimit(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_STATE_BYTES) throw new Error(`it is larger than ${formatBytes(MAX_STATE_BYTES)}`);
  }
  if (!stream.closed) await new Promise((resolve) => stream.once("close", resolve).destroy());
  return Buffer.concat(chunks);
}
