import { eq, sql } from "drizzle-orm";
import { fileVersion, session } from "../../drizzle/schema.ts";
import { among, selectValues } from "../db/bulk.ts";
import { commonStart } from "../db/common-start.ts";
import type { Archive, Db } from "../db/connection.ts";
import { findVersions, readVersion, type Version } from "../db/versions.ts";
import { looksInside } from "../lifecycle/filters.ts";
import { select } from "../lifecycle/selection.ts";
import { subtreeOf } from "../lifecycle/tree.ts";
import type { Detail, Message, Selection } from "../shapes.ts";
import { inert, inertJson } from "../text.ts";
import type { Stream } from "../write.ts";
import { readOutline, streamMessages } from "./detail.ts";
import { renderMarkdown } from "./markdown.ts";
import type { Page } from "./messages.ts";

export const EXPORT_FORMATS = ["md", "json", "jsonl"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];
export type TextFormat = Exclude<ExportFormat, "jsonl">;

/** Without subagents, only those that the user named, or that hold the text looked for, are written. */
export async function sessionsToExport(
  db: Db,
  selection: Selection,
  withSubagents: boolean,
): Promise<number[]> {
  const selected = await select(db, selection);
  if (withSubagents) return subtreeOf(db, selected);
  if (selection.ids || looksInside(selection)) return selected;
  return selectValues(
    db,
    session.id,
    sql`${session} where ${among(session.id, selected)} and not ${session.isSubagent}`,
  );
}

type Sink = (content: Stream) => Promise<void>;

/** Hands one session to `sink` as a stream, so that its size does not matter. `jsonl` is the original bytes. */
export async function writeSession(
  archive: Archive,
  id: number,
  format: ExportFormat,
  sink: Sink,
  page?: Page,
): Promise<void> {
  if (format === "jsonl") return archive.read((db) => sink(originalBytes(db, id)));
  await sink(renderSession(archive, await archive.read((db) => readOutline(db, id, page)), format, page));
}

export async function* renderSession(
  archive: Archive,
  outline: Detail,
  format: TextFormat,
  page?: Page,
): AsyncGenerator<string> {
  const [render, makeInert] = format === "md" ? [renderMarkdown, inert] : [renderJson, inertJson];
  for await (const piece of render(outline, streamMessages(archive, outline.summary, page)))
    yield makeInert(piece);
}

async function* originalBytes(db: Db, id: number): AsyncGenerator<Buffer> {
  const versions = await findVersions(db, eq(fileVersion.sessionId, id));
  // Codex continues a reverted thread in a further file.
  const current = versions.filter(({ kind, isCurrent }) => kind === "transcript" && isCurrent);
  const read = (version: Version) => readVersion(db, version, versions);
  // But a file that is only the start of another is a copy under a second name.
  const distinct: Version[] = [];
  for (const version of current.sort((a, b) => b.size - a.size)) {
    const matches = await Array.fromAsync(distinct, (longer) => commonStart(read(version), read(longer)));
    if (!matches.some(({ hasFileEnded }) => hasFileEnded)) distinct.push(version);
  }
  for (const version of distinct.sort((a, b) => (a.name < b.name ? -1 : 1))) yield* read(version);
}

/** The same text as `JSON.stringify(detail, null, 2)`. */
async function* renderJson(outline: Detail, messages: AsyncIterable<Message>): AsyncGenerator<string> {
  const opening = '\n  "messages": [';
  const whole = JSON.stringify(outline, null, 2);
  const cut = whole.indexOf(opening) + opening.length;
  yield whole.slice(0, cut);
  let separator = "";
  for await (const message of messages) {
    yield separator + `\n${JSON.stringify(message, null, 2)}`.replaceAll("\n", "\n    ");
    separator = ",";
  }
  yield `${separator && "\n  "}${whole.slice(cut)}\n`;
}
