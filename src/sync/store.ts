import { fileVersion, session } from "../../drizzle/schema.ts";
import type { Db } from "../db/connection.ts";
import { currentShard } from "../db/search-shards.ts";
import { identityKey } from "../lifecycle/identity.ts";
import { findRefused } from "../lifecycle/inheritance.ts";
import { blockedKeys, hasTombstones } from "../lifecycle/tombstones.ts";
import { readers } from "../sources/readers.ts";
import { type BlockRow, insertBlocks, joinToLastBlock } from "./block-rows.ts";
import { DerivedRows } from "./derived-rows.ts";
import { applyFacts } from "./facts.ts";
import { linkFamilies } from "./lineage.ts";
import { type Digest, lineageOf, type Part } from "./parts.ts";
import {
  applyHeader,
  lastIdOf,
  loadSessions,
  newSession,
  type SessionRow,
  saveSessions,
} from "./session-rows.ts";
import { recordOf, type SourceRecord, saveSources, wakeWaiting } from "./source-records.ts";
import { loadVersions, saveCurrentVersions, type VersionRow } from "./version-rows.ts";

/** The version that each file in the middle of being stored is going into, by path. */
export type OpenFiles = Map<string, number>;

/**
 * Stores parts in the caller's transaction, and returns those it stored. Parts are read outside any
 * transaction, so each is checked here, and one that a deletion has overtaken is left for another try.
 */
export async function storeParts(db: Db, parts: Part[], open: OpenFiles): Promise<Part[]> {
  const barred = await barredParts(db, parts);
  const writer = new Writer(db, open, {
    sessions: await loadSessions(db, parts.map(lineageOf)),
    versions: await loadVersions(
      db,
      parts.flatMap((part) => targetOf(part, open) ?? []),
    ),
    lastSessionId: await lastIdOf(db, session),
    shard: parts.some(({ origin }) => origin.type === "new session") ? await currentShard(db) : 0,
    lastVersionId: await lastIdOf(db, fileVersion),
  });
  const stored: Part[] = [];
  for (const part of parts) {
    if (!barred.has(part) && (await writer.add(part))) stored.push(part);
    else open.delete(part.file.path);
  }
  await writer.save();
  return stored;
}

function targetOf({ origin, file }: Part, open: OpenFiles): number | undefined {
  if (origin.type === "continued") return open.get(file.path);
  return "versionId" in origin ? origin.versionId : undefined;
}

async function barredParts(db: Db, parts: Part[]): Promise<Set<Part>> {
  if (!(await hasTombstones(db))) return new Set();
  const refused = await findRefused(
    db,
    parts.map((part) => ({ ...lineageOf(part), part })),
  );
  const barred = new Set([...refused].map(({ part }) => part));
  for (const part of parts) {
    const blocked = await blockedKeys(
      db,
      lineageOf(part),
      part.blocks.flatMap(({ keys }) => keys),
    );
    if (blocked.size > 0) barred.add(part);
  }
  return barred;
}

interface Known {
  sessions: Map<string, SessionRow>;
  versions: Map<number, VersionRow>;
  lastSessionId: number;
  lastVersionId: number;
  /** For new sessions. */
  shard: number;
}

class Writer {
  readonly #db: Db;
  readonly #open: OpenFiles;
  readonly #known: Known;
  readonly #touched = new Set<SessionRow>();
  readonly #relinked = new Set<SessionRow>();
  readonly #tails = new Map<VersionRow, Uint8Array | null>();
  readonly #blocks: BlockRow[] = [];
  readonly #derived = new DerivedRows();
  readonly #sources: SourceRecord[] = [];

  constructor(db: Db, open: OpenFiles, known: Known) {
    [this.#db, this.#open, this.#known] = [db, open, known];
  }

  /** False if the archive is no longer as the part's reader took it to be. */
  async add(part: Part): Promise<boolean> {
    const row = this.#sessionFor(part);
    const version = row && this.#versionFor(part, row);
    if (!row || !version) return false;
    const { file, origin, end } = part;
    const place = readers[file.tool].place(file.path);
    this.#touched.add(row);
    if (part.kind === "transcript") {
      if (applyHeader(row, part.header)) this.#relinked.add(row);
      row.inAgentArchive = place.inAgentArchive;
    }
    if (origin.type !== "prefix") {
      if (part.kind === "transcript") row.isPartial = part.isPartial;
      for (const digest of part.blocks) await this.#addBlock(part, row, version, digest);
      Object.assign(version, {
        layoutPath: place.layoutPath,
        lineCount: end.lineCount,
        readerState: end.readerState,
      });
      this.#tails.set(version, part.tail);
    }
    row.issueCount += part.problems.length;
    if (part.tail) row.hasSecret = null;
    this.#open.set(file.path, version.id);
    const record = recordOf(file, row.issueCount > 0 ? "ok_with_issues" : "ok");
    this.#sources.push({
      ...record,
      sessionId: row.id,
      versionId: version.id,
      stamp: part.isLast ? file.stamp : null,
    });
    return true;
  }

  #sessionFor(part: Part): SessionRow | undefined {
    const identity = lineageOf(part);
    const stored = this.#known.sessions.get(identityKey(identity));
    if (part.origin.type !== "new session") return stored;
    if (stored) return undefined;
    const row = { ...newSession(++this.#known.lastSessionId, identity), indexShard: this.#known.shard };
    this.#known.sessions.set(identityKey(identity), row);
    this.#relinked.add(row);
    return row;
  }

  #versionFor(part: Part, row: SessionRow): VersionRow | undefined {
    const { origin, file, kind, start } = part;
    if (origin.type !== "new session" && origin.type !== "new version") {
      const version = this.#known.versions.get(targetOf(part, this.#open) ?? 0);
      const fits =
        version?.sessionId === row.id && (origin.type === "prefix" || version.size === start.offset);
      return fits ? version : undefined;
    }
    const { name, layoutPath } = readers[file.tool].place(file.path);
    const version: VersionRow = {
      ...{ id: ++this.#known.lastVersionId, sessionId: row.id, kind, name, layoutPath, isCurrent: true },
      ...{ baseId: origin.type === "new version" ? origin.baseId : null, baseSize: start.offset },
      ...{ size: start.offset, lineCount: start.lineCount, readerState: start.readerState },
    };
    this.#known.versions.set(version.id, version);
    return version;
  }

  async #addBlock(part: Part, row: SessionRow, version: VersionRow, digest: Digest): Promise<void> {
    const counter = part.kind === "transcript" ? "messageCount" : "spillCount";
    const { size, data, readerState, messageOffsets } = digest;
    const added: BlockRow = {
      ...{
        sessionId: row.id,
        versionId: version.id,
        offset: version.size,
        size,
        data,
        readerState,
      },
      ...{
        firstSeq: row[counter],
        messageCount: messageOffsets.length,
        messageOffsets: JSON.stringify(messageOffsets),
      },
    };
    const mayJoin = part.kind === "transcript" && part.origin.type === "append" && digest === part.blocks[0];
    if (!(mayJoin && (await joinToLastBlock(this.#db, added)))) this.#blocks.push(added);
    this.#derived.add(row.id, added.firstSeq, digest);
    applyFacts(row, digest.facts);
    if (digest.calls.some((call) => call.isSpawn || call.spawnName)) this.#relinked.add(row);
    row[counter] += added.messageCount;
    row.sizeBytes += size;
    row.hasSecret = null;
    version.size += size;
  }

  async save(): Promise<void> {
    const db = this.#db;
    if (this.#touched.size === 0) return;
    await saveSessions(db, [...this.#touched]);
    await saveCurrentVersions(db, this.#tails);
    await insertBlocks(db, this.#blocks);
    await this.#derived.save(
      db,
      [...this.#touched].map(({ id }) => id),
    );
    await linkFamilies(db, [...this.#relinked]);
    await saveSources(db, this.#sources);
    if (this.#relinked.size > 0) await wakeWaiting(db);
  }
}
