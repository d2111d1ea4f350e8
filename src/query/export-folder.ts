// Decides where each exported file goes.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { sql } from "drizzle-orm";
import { fileVersion, ingestSource } from "../../drizzle/schema.ts";
import { among, selectValues } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import { findVersions, type Version } from "../db/versions.ts";
import { invalid } from "../errors.ts";
import { realPathOf } from "../paths.ts";
import type { ExportFormat } from "./export.ts";
import { type Target, writeOnAllCores } from "./export-files.ts";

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
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw invalid(`${folder} is a file; --out takes a folder`);
  const targets: Target[] = [];
  const taken = new Set<string>();
  const pathFor = (relativePath: string) => {
    // Two sessions can have had one path, at different times.
    let path = relativePath;
    for (let copy = 1; taken.has(path); copy++) path = `superseded/${copy}/${relativePath}`;
    taken.add(path);
    return join(folder, ...path.split("/").map(safeSegment));
  };
  if (format === "jsonl") {
    const all = await archive.read((db) => findVersions(db, among(fileVersion.sessionId, ids)));
    for (const [sessionId, versions] of Map.groupBy(all, (version) => version.sessionId)) {
      for (const version of versions)
        targets.push({ path: pathFor(pathOf(version, versions)), sessionId, versionId: version.id });
    }
  } else {
    for (const sessionId of ids) targets.push({ path: pathFor(`${sessionId}.${format}`), sessionId, format });
  }
  const paths = targets.map(({ path }) => path);
  refuseSources(paths, sources);
  await archive.read((db) => refuseSyncedFiles(db, paths));
  await writeOnAllCores(archive, targets);
  return paths;
}

function pathOf(version: Version, siblings: Version[]): string {
  if (version.isCurrent) return version.layoutPath;
  const superseded = siblings.filter(({ name, isCurrent }) => name === version.name && !isCurrent);
  return `superseded/${superseded.indexOf(version) + 1}/${version.layoutPath}`;
}

// The names come from real files, but maybe from another system's.
const safeSegment = (name: string) =>
  /^\.*$/.test(name) ? "_" : sep === "/" ? name : name.replace(/[\\:*?"<>|]/g, "_");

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

/** A file that `sync --path` once read is a source too, and may have grown since. */
async function refuseSyncedFiles(db: Db, paths: string[]): Promise<void> {
  const replaced = paths.filter((path) => existsSync(path));
  if (replaced.length === 0) return;
  const [names, real] = [new Set(replaced.map((path) => basename(path))), new Set(replaced.map(realPathOf))];
  const known = await selectValues(db, ingestSource.path, sql`${ingestSource}`);
  const source = known.find((path) => names.has(basename(path)) && real.has(realPathOf(path)));
  if (source)
    throw invalid(`the export would replace ${source}, which was synced as a source; choose another folder`);
}
