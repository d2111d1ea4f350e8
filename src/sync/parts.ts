// Reads, parses and compresses a file. No database, so that it can run on a worker thread.
import { compress } from "../db/compression.ts";
import { fingerprint } from "../db/fingerprint.ts";
import type { Version } from "../db/versions.ts";
import type { SyncProblem } from "../shapes.ts";
import { readers } from "../sources/readers.ts";
import type { Header } from "../sources/types.ts";
import { chunksOf, type Range, readBytes, readRecords } from "./chunks.ts";
import { isGone, type SourceFile, unreadable } from "./discover.ts";
import type { SeenRequest, Survey } from "./survey.ts";
import { FILE_START, type Position, Surveyor } from "./surveyor.ts";

const PART_BYTES = 2 << 20;

/** How a file's bytes relate to what is stored. */
export type Origin =
  | { type: "new session" }
  | { type: "new version"; baseId: number | null }
  | { type: "append"; versionId: number }
  // The file is the start of this version, and adds nothing.
  | { type: "prefix"; versionId: number }
  // The file's previous part says where this one goes.
  | { type: "continued" };

export interface Job {
  file: SourceFile;
  /** For a side file, that of the session it belongs to. */
  header: Header;
  kind: Version["kind"];
  origin: Origin;
  start: Position;
  keep?: Range[] | undefined;
  repeats?: Set<string> | undefined;
}

export interface Digest extends Omit<Survey, "requests" | "brokenLines"> {
  data: Uint8Array;
  size: number;
  readerState: string;
  requests: (SeenRequest & { cost: number | null })[];
}

/** A few blocks of a file. A large file is many parts, each of which can be committed alone. */
export interface Part extends Pick<Job, "file" | "header" | "kind" | "origin" | "start"> {
  type: "part";
  isPartial: boolean;
  blocks: Digest[];
  problems: SyncProblem[];
  end: Position;
  tail: Uint8Array | null;
  isLast: boolean;
}

export type Reading =
  | Part
  | { type: "no session"; file: SourceFile }
  // Nothing of the file is stored, and its record says why.
  | { type: "passed over"; file: SourceFile; status: "waiting" | "skipped_deleted" }
  | { type: "failed"; file: SourceFile; problem: SyncProblem | undefined };

export const failure = (file: SourceFile, error: unknown): Reading => ({
  type: "failed",
  file,
  problem: isGone(error) ? undefined : unreadable(file.path, error),
});

export const identify = (file: SourceFile, keep?: Range[]) =>
  readers[file.tool].identify(file.path, readRecords({ path: file.path, keep }));

/** Reads files on the guess that each is a session not stored yet. */
export async function* readNewFiles(files: SourceFile[]): AsyncGenerator<Reading> {
  for (const file of files) {
    try {
      const header = await identify(file);
      if (header)
        yield* readParts({
          file,
          header,
          kind: "transcript",
          origin: { type: "new session" },
          start: FILE_START,
        });
      else yield { type: "no session", file };
    } catch (error) {
      yield failure(file, error);
    }
  }
}

export async function* readParts(job: Job): AsyncGenerator<Part> {
  const { file, header, kind, keep } = job;
  const open = (origin: Origin, start: Position): Part => ({
    ...{ type: "part", file, header, kind, origin, start, end: start },
    ...{ isPartial: keep !== undefined, blocks: [], problems: [], tail: null, isLast: false },
  });
  const surveyor = new Surveyor(job);
  let part = open(job.origin, job.start);

  const chunks =
    job.origin.type === "prefix" ? [] : chunksOf(readBytes({ path: file.path, keep }, job.start.offset));
  for await (const chunk of chunks) {
    if (chunk.kind === "tail" && kind === "transcript") {
      part.tail = compress(chunk.bytes);
      break;
    }
    if (part.end.offset - part.start.offset >= PART_BYTES) {
      yield part;
      part = open({ type: "continued" }, part.end);
    }
    const { problems, requests, ...derived } = surveyor.next(chunk);
    part.blocks.push({
      ...derived,
      requests: await price(requests),
      data: compress(chunk.bytes),
      size: chunk.bytes.length,
      readerState: part.end.readerState,
    });
    part.problems = part.problems.concat(problems);
    part.end = surveyor.position;
  }
  yield { ...part, isLast: true };
}

async function price(requests: SeenRequest[]): Promise<Digest["requests"]> {
  if (requests.length === 0) return [];
  // The price data takes longer to load than a small sync takes to run.
  const { costOf } = await import("../sources/prices.ts");
  return requests.map((request) => ({
    ...request,
    id: fingerprint(request.id),
    cost: costOf(request, request.at),
  }));
}

export const sourceBytesOf = (reading: Reading) =>
  reading.type === "part" ? reading.end.offset - reading.start.offset : 0;

export const lineageOf = ({ file, header }: Pick<Job, "file" | "header">) => ({ ...header, tool: file.tool });
