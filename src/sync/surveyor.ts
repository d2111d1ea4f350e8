import { spillRowOf } from "../db/search-text.ts";
import type { Version } from "../db/versions.ts";
import type { SyncProblem } from "../shapes.ts";
import { readers } from "../sources/readers.ts";
import type { Header, ReaderState } from "../sources/types.ts";
import { type Chunk, countLines, MAX_LINE_BYTES } from "./chunks.ts";
import type { SourceFile } from "./discover.ts";
import { emptySurvey, type Survey, survey } from "./survey.ts";

/** A place in a file from which reading can go on. */
export interface Position {
  offset: number;
  lineCount: number;
  readerState: string;
}

export const FILE_START: Position = { offset: 0, lineCount: 0, readerState: "{}" };

export type Surveyed = Omit<Survey, "brokenLines"> & { problems: SyncProblem[] };

interface Subject {
  file: SourceFile;
  header: Header | undefined;
  kind: Version["kind"];
  start: Position;
  repeats?: Set<string> | undefined;
}

/** Surveys a file's chunks in order, and keeps its place. */
export class Surveyor {
  position: Position;
  readonly #subject: Subject;
  readonly #state: ReaderState;
  #lastOversizeLine = 0;

  constructor(subject: Subject) {
    this.#subject = subject;
    this.position = subject.start;
    this.#state = JSON.parse(subject.start.readerState);
  }

  next(chunk: Chunk): Surveyed {
    const { file, kind } = this.#subject;
    const { offset, lineCount } = this.position;
    const line = lineCount + 1;
    const { brokenLines, ...derived } = this.#survey(chunk);
    const problems = brokenLines.map(
      (at): SyncProblem => ({
        code: "unparsed_line",
        path: file.path,
        line: line + at,
        detail: "not a JSON record",
      }),
    );
    if (chunk.kind === "oversize" && kind === "transcript" && this.#lastOversizeLine !== line) {
      this.#lastOversizeLine = line;
      problems.push({
        code: "line_too_long",
        path: file.path,
        line,
        detail: `longer than ${MAX_LINE_BYTES >> 20} MiB`,
      });
    }
    this.position = {
      offset: offset + chunk.bytes.length,
      lineCount: lineCount + countLines(chunk.bytes),
      readerState: JSON.stringify(this.#state),
    };
    return { ...derived, problems };
  }

  #survey({ bytes, kind: chunkKind }: Chunk): Survey {
    const { file, header, kind, repeats } = this.#subject;
    if (kind === "transcript" && chunkKind === "lines") {
      return survey(bytes, {
        reader: readers[file.tool],
        state: this.#state,
        sourceSessionId: header?.sourceSessionId,
        repeats,
      });
    }
    // Saved outputs include images and PDFs, which have no words to find.
    if (kind !== "spill" || bytes.includes(0)) return emptySurvey();
    return { ...emptySurvey(), messageOffsets: [0], indexRows: [spillRowOf(bytes)] };
  }
}
