// Files that are no session, but can name one: an agent's list of titles, or a file of summaries alone.
import { sql } from "drizzle-orm";
import { recordKey, session } from "../../drizzle/schema.ts";
import { among, selectRows, selectValues, updateRows } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import { addPostings } from "../db/search-index.ts";
import { settleTitles } from "../db/titles.ts";
import { readers } from "../sources/readers.ts";
import { readRecords } from "./chunks.ts";
import { isGone, type SourceFile, unreadable } from "./discover.ts";
import { addHints } from "./hints.ts";
import { scanFile } from "./scan.ts";
import { loadSources, recordOf, type SourceRecord, saveSources } from "./source-records.ts";
import type { Survey } from "./survey.ts";
import type { Tally } from "./tally.ts";

/** `changed` are those whose problems have not been reported yet. */
export async function storeTitleFiles(
  archive: Archive,
  tally: Tally,
  files: SourceFile[],
  changed: Set<SourceFile>,
) {
  const read: { file: SourceFile; titles: Map<string, string>; hints: Survey["hints"] }[] = [];
  for (const file of files) {
    try {
      if (file.kind === "titles") read.push({ file, titles: await readTitles(file), hints: [] });
      else
        read.push({
          file,
          titles: new Map(),
          hints: await readHints(file, changed.has(file) ? tally : undefined),
        });
    } catch (error) {
      if (!isGone(error)) tally.noteProblem(unreadable(file.path, error));
    }
  }
  if (read.length === 0) return;

  await archive.write(async (db) => {
    const earlier = await loadSources(
      db,
      files.map(({ path }) => path),
    );
    // With no session to be deleted with, a title is stored only once the session it names is.
    const hints = read.flatMap((one) => one.hints);
    const held = new Set(
      await selectValues(
        db,
        recordKey.key,
        sql`${recordKey} where ${among(
          recordKey.key,
          hints.map(({ key }) => key),
        )}`,
      ),
    );
    const renamed = [
      await addHints(
        db,
        hints.filter(({ key }) => held.has(key)).map((hint) => ({ ...hint, holderId: null })),
      ),
    ];
    for (const { file, titles } of read) if (titles.size > 0) renamed.push(await rename(db, file, titles));
    await addPostings(db, await settleTitles(db, renamed.flat()));

    const records = read.map(({ file, hints }): SourceRecord => {
      const isWaiting = file.kind === "titles" || hints.some(({ key }) => !held.has(key));
      const before = earlier.get(file.path);
      // An emptied transcript is still where its session came from.
      if (before?.sessionId || before?.status === "skipped_deleted") return { ...before, stamp: file.stamp };
      return recordOf(file, isWaiting ? "waiting" : "no_session");
    });
    await saveSources(db, records);
  });
}

async function readTitles(file: SourceFile): Promise<Map<string, string>> {
  const titles = new Map<string, string>();
  for await (const record of readRecords(file)) {
    const named = readers[file.tool].readTitle?.(record);
    if (named) titles.set(named.sourceSessionId, named.title);
  }
  return titles;
}

async function readHints(file: SourceFile, tally: Tally | undefined): Promise<Survey["hints"]> {
  const hints: Survey["hints"][] = [];
  for await (const block of scanFile(file)) {
    hints.push(block.hints);
    for (const problem of block.problems) tally?.noteProblem(problem);
  }
  return hints.flat();
}

async function rename(db: Db, { tool }: SourceFile, titles: Map<string, string>): Promise<number[]> {
  const stored = await selectRows(
    db,
    { id: session.id, name: session.sourceSessionId, title: session.customTitle },
    sql`${session} where ${among(session.sourceSessionId, titles.keys())} and ${session.tool} = ${tool}`,
  );
  const renamed = stored.filter(({ name, title }) => titles.get(name) !== title);
  await updateRows(
    db,
    session.id,
    [session.customTitle],
    renamed.map(({ id, name }) => [id, titles.get(name)]),
  );
  return renamed.map(({ id }) => id);
}
