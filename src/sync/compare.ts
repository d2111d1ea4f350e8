// Works out where a file that was seen before stands against its stored versions.
import { sql } from "drizzle-orm";
import { block, fileVersion } from "../../drizzle/schema.ts";
import { findBlocks, loadBlocks } from "../db/blocks.ts";
import { type CommonStart, commonStart } from "../db/common-start.ts";
import type { Db } from "../db/connection.ts";
import { entriesOf } from "../db/messages.ts";
import { extentsOf, findVersions, lineageOf, readVersion, tailOf, type Version } from "../db/versions.ts";
import { forEachLine, parseLine, recordsOf } from "../sources/lines.ts";
import { readers } from "../sources/readers.ts";
import type { ReaderState } from "../sources/types.ts";
import { type Content, chunksOf, countLines, isCompressed, readBytes } from "./chunks.ts";
import { inodeOf, type SourceFile } from "./discover.ts";
import type { Job } from "./parts.ts";
import { identityOfBrokenLine, identityOfMessage } from "./survey.ts";
import { FILE_START, type Position } from "./surveyor.ts";

/** A larger file that only grew is checked at its two ends, so that an append costs the same at any size. */
const FULL_CHECK_BYTES = 8 << 20;

export interface LastRead {
  versionId: number | null;
  stamp: string | null;
}

type Standing = Pick<Job, "origin" | "start" | "repeats">;

type Match = CommonStart & { version: Version };

export async function compare(
  db: Db,
  sessionId: number,
  { file, keep, kind }: Pick<Job, "file" | "keep" | "kind">,
  lastRead: LastRead | undefined,
): Promise<Standing> {
  const content = { path: file.path, keep };
  const { name } = readers[file.tool].place(file.path);
  const versions = await findVersions(
    db,
    sql`${fileVersion.sessionId} = ${sessionId} and ${fileVersion.kind} = ${kind}`,
  );
  const namesakes = versions.filter((version) => version.name === name);
  const known = namesakes.find(({ id }) => id === lastRead?.versionId);

  const hasOnlyGrown =
    known && !keep && looksGrown(file, known, lastRead) && (await endsAgree(db, content, known, versions));
  const best = hasOnlyGrown ? undefined : await bestMatch(db, content, namesakes, versions);
  const extended = hasOnlyGrown ? known : best?.hasVersionEnded ? best.version : undefined;
  if (!extended && best?.hasFileEnded)
    return { origin: { type: "prefix", versionId: best.version.id }, start: FILE_START };

  const shared = extended ?? (best && { ...best.version, size: Math.min(best.lineEnd, best.version.size) });
  const repeats = kind === "transcript" ? await repeatsOutside(db, sessionId, shared, versions) : undefined;
  if (extended) {
    const start = { offset: extended.size, lineCount: extended.lineCount, readerState: extended.readerState };
    return { origin: { type: "append", versionId: extended.id }, start, repeats };
  }
  const start = shared?.size ? await positionAt(file, content, shared.size) : FILE_START;
  return {
    origin: { type: "new version", baseId: start.offset > 0 && shared ? shared.id : null },
    start,
    repeats,
  };
}

function looksGrown(file: SourceFile, version: Version, lastRead: LastRead | undefined): boolean {
  const isSameFile = !lastRead?.stamp || inodeOf(lastRead.stamp) === inodeOf(file.stamp);
  return (
    isSameFile && !isCompressed(file.path) && version.size > FULL_CHECK_BYTES && file.size > version.size
  );
}

async function endsAgree(db: Db, content: Content, version: Version, siblings: Version[]): Promise<boolean> {
  const extents = await extentsOf(db, version, siblings);
  for await (const { bytes, offset, used } of loadBlocks(db, [
    ...extents.slice(0, 1),
    ...extents.slice(1).slice(-2),
  ])) {
    if (!(await holdsAt(content, offset, bytes.subarray(0, used)))) return false;
  }
  return !version.tail || holdsAt(content, version.size, tailOf(version));
}

async function holdsAt(content: Content, offset: number, expected: Buffer): Promise<boolean> {
  for await (const bytes of readBytes(content, offset, expected.length)) return bytes.equals(expected);
  return false;
}

/** The version that shares most with the file. One that the file extends, or is the start of, needs no new bytes twice. */
async function bestMatch(
  db: Db,
  content: Content,
  namesakes: Version[],
  siblings: Version[],
): Promise<Match | undefined> {
  let best: Match | undefined;
  for (const version of namesakes.toReversed()) {
    const match = { version, ...(await commonStart(readBytes(content), readVersion(db, version, siblings))) };
    if (!best || match.length > best.length || (match.length === best.length && match.hasVersionEnded))
      best = match;
  }
  return best;
}

async function positionAt(file: SourceFile, content: Content, offset: number): Promise<Position> {
  const state: ReaderState = {};
  let [read, lineCount] = [0, 0];
  for await (const chunk of chunksOf(readBytes(content))) {
    const bytes = chunk.bytes.subarray(0, offset - read);
    if (chunk.kind === "lines") for (const record of recordsOf(bytes)) readers[file.tool].read(record, state);
    lineCount += countLines(bytes);
    read += bytes.length;
    if (read === offset) break;
  }
  return { offset, lineCount, readerState: JSON.stringify(state) };
}

/** The messages and broken lines that the session holds outside the bytes it shares with the file. */
async function repeatsOutside(db: Db, sessionId: number, shared: Version | undefined, versions: Version[]) {
  const sharedEnds = new Map(shared ? lineageOf(shared, versions).map(({ id, end }) => [id, end]) : []);
  const others = versions.filter(({ id, size }) => size > (sharedEnds.get(id) ?? 0));
  if (others.length === 0) return undefined;
  const beyond = others.map(
    ({ id }) =>
      sql`(${block.versionId} = ${id} and ${block.offset} + ${block.size} > ${sharedEnds.get(id) ?? 0})`,
  );
  const repeats = new Set<string>();
  for (const where of beyond) {
    for await (const stored of loadBlocks(
      db,
      await findBlocks(db, sql`${block.sessionId} = ${sessionId} and ${where}`),
    )) {
      for (const { seq, entry } of entriesOf(stored)) {
        if (seq !== undefined && entry.message) repeats.add(identityOfMessage(entry, entry.message));
      }
      forEachLine(stored.bytes, (start, end) => {
        if (parseLine(stored.bytes, start, end) !== "broken") return;
        repeats.add(identityOfBrokenLine(stored.bytes.subarray(start, end)));
      });
    }
  }
  return repeats;
}
