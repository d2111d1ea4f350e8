import { realpathSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { eq, sql } from "drizzle-orm";
import { fileVersion, session } from "../../drizzle/schema.ts";
import { among, selectValues } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import { findVersions, readVersion, type Version } from "../db/versions.ts";
import { invalid } from "../errors.ts";
import { looksInside } from "../lifecycle/filters.ts";
import { select } from "../lifecycle/selection.ts";
import { subtreeOf } from "../lifecycle/tree.ts";
import type { Detail, Message, Selection } from "../shapes.ts";
import { inert, inertJson } from "../text.ts";
import { type Stream, writePrivately } from "../write.ts";
import { deletedMeanwhile, readOutline, streamMessages } from "./detail.ts";
import { renderMarkdown } from "./markdown.ts";
import type { Page } from "./messages.ts";

export const EXPORT_FORMATS = ["md", "json", "jsonl"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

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
  const outline = await archive.read((db) => readOutline(db, id, page));
  const render = format === "md" ? renderMarkdown : renderJson;
  await sink(
    mapStream(
      render(outline, streamMessages(archive, outline.summary, page)),
      format === "md" ? inert : inertJson,
    ),
  );
}

async function* mapStream(
  pieces: AsyncIterable<string>,
  change: (piece: string) => string,
): AsyncGenerator<string> {
  for await (const piece of pieces) yield change(piece);
}

async function* originalBytes(db: Db, id: number): AsyncGenerator<Buffer> {
  const versions = await findVersions(db, eq(fileVersion.sessionId, id));
  // Codex continues a reverted thread in a further file.
  const current = versions.filter(({ kind, isCurrent }) => kind === "transcript" && isCurrent);
  for (const version of current.sort((a, b) => (a.name < b.name ? -1 : 1)))
    yield* readVersion(db, version, versions);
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

export interface ExportTarget {
  folder: string;
  /** The agents' own files and folders, which no export may write into. */
  sources: string[];
}

/** Writes `<id>.md` or `<id>.json`, or for `jsonl` each stored file where its agent would have it. Returns the paths. */
export async function exportSessions(
  archive: Archive,
  ids: number[],
  format: ExportFormat,
  { folder, sources }: ExportTarget,
): Promise<string[]> {
  const files: [relativePath: string, write: (sink: Sink) => Promise<void>][] = [];
  for (const id of ids) {
    const versions =
      format === "jsonl"
        ? await archive.read((db) => findVersions(db, eq(fileVersion.sessionId, id)))
        : undefined;
    if (!versions) files.push([`${id}.${format}`, (sink) => writeSession(archive, id, format, sink)]);
    else
      for (const version of versions)
        files.push([pathOf(version, versions), (sink) => writeVersion(archive, version, sink)]);
  }
  const taken = new Set<string>();
  const targets = files.map(([relativePath, write]) => {
    // Two sessions can have had one path, at different times.
    let path = relativePath;
    for (let copy = 1; taken.has(path); copy++) path = `superseded/${copy}/${relativePath}`;
    taken.add(path);
    return { path: join(folder, ...path.split("/").map(safeSegment)), write };
  });
  refuseSources(
    targets.map(({ path }) => path),
    sources,
  );
  for (const { path, write } of targets) await write((content) => writePrivately(path, content));
  return targets.map(({ path }) => path);
}

/** Looked up again, since a sync or a deletion may have come between. */
function writeVersion(archive: Archive, { id, sessionId }: Version, sink: Sink): Promise<void> {
  return archive.read(async (db) => {
    const versions = await findVersions(db, eq(fileVersion.sessionId, sessionId));
    const version = versions.find((one) => one.id === id);
    if (!version) throw deletedMeanwhile(sessionId);
    await sink(readVersion(db, version, versions));
  });
}

function pathOf(version: Version, siblings: Version[]): string {
  if (version.isCurrent) return version.layoutPath;
  const superseded = siblings.filter(({ name, isCurrent }) => name === version.name && !isCurrent);
  return `superseded/${superseded.indexOf(version) + 1}/${version.layoutPath}`;
}

// The names come from real files, but maybe from another system's.
const safeSegment = (name: string) =>
  /^\.*$/.test(name) ? "_" : sep === "/" ? name : name.replace(/[\\:*?"<>|]/g, "_");

function realPathOf(path: string): string {
  if (statSync(path, { throwIfNoEntry: false }) || dirname(path) === path) return realpathSync(path);
  return join(realPathOf(dirname(path)), path.slice(dirname(path).length));
}

function refuseSources(paths: string[], sources: string[]): void {
  const protectedFolders = sources.map((source) => realPathOf(source) + sep);
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    const inside = protectedFolders.find((source) => (realPathOf(folder) + sep).startsWith(source));
    if (inside)
      throw invalid(
        `the export would write into ${inside}, where an agent keeps its files; choose another folder`,
      );
  }
}
