import type { Header } from "../sources/types.ts";
import { chunksOf, type Range, readBytes } from "./chunks.ts";
import type { SourceFile } from "./discover.ts";
import { FILE_START, type Surveyed, Surveyor } from "./surveyor.ts";

/** Reads a transcript through without storing it. */
export async function* scanFile(
  file: SourceFile,
  header?: Header,
  keep?: Range[],
): AsyncGenerator<Surveyed & { bytes: Buffer }> {
  const surveyor = new Surveyor({ file, header, kind: "transcript", start: FILE_START });
  for await (const chunk of chunksOf(readBytes({ path: file.path, keep }))) {
    if (chunk.kind !== "tail") yield { ...surveyor.next(chunk), bytes: chunk.bytes };
  }
}
