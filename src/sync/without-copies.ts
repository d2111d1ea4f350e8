// Decides which lines of a file would bring deleted records back.
import type { Db } from "../db/connection.ts";
import { fingerprint, looseFingerprint } from "../db/fingerprint.ts";
import { blockedKeys } from "../lifecycle/tombstones.ts";
import type { Json } from "../sources/json.ts";
import { forEachLine, parseLine } from "../sources/lines.ts";
import { readers } from "../sources/readers.ts";
import type { Entry, Header, ReaderState } from "../sources/types.ts";
import { chunksOf, type Range, readBytes } from "./chunks.ts";
import type { SourceFile } from "./discover.ts";

interface Line {
  range: Range;
  keys: string[];
  looseKey?: string | undefined;
  isMessage?: boolean;
  isHeader?: boolean | undefined;
  /** A compaction, which restates what came before it. */
  isRecap?: boolean;
  /** Codex repeats its running total, which counts as a request only when it has changed. */
  usage?: "new" | "repeated" | undefined;
  title?: string | undefined;
  /** The record whose session the title is for, when that is not the file's own. */
  titleKey?: string | undefined;
}

export interface Sifting {
  /** Undefined when the whole file may be stored. */
  keep: Range[] | undefined;
  hasOwnMessages: boolean;
}

export async function siftCopies(db: Db, file: SourceFile, header: Header): Promise<Sifting> {
  const identity = { tool: file.tool, sourceSessionId: header.sourceSessionId };
  const lines = await readLines(file);
  const blocked = await blockedKeys(
    db,
    identity,
    lines.flatMap(({ keys, looseKey }) => looseKey ?? keys),
  );
  if (blocked.size === 0) return { keep: undefined, hasOwnMessages: true };
  const kept = withoutEchoes(lines, new Set(keptLines(lines, blocked)), blocked);
  return { keep: joinRanges(kept), hasOwnMessages: kept.some((line) => line.isMessage) };
}

/** Whether the file holds a message with none of these keys. */
export async function hasUnseenMessage(file: SourceFile, seen: Set<string>): Promise<boolean> {
  const lines = await readLines(file);
  return lines.some(({ isMessage, keys, looseKey }) => {
    const own = looseKey ? [looseKey] : keys;
    return isMessage && own.length > 0 && !own.some((key) => seen.has(key));
  });
}

async function readLines(file: SourceFile): Promise<Line[]> {
  const lines: Line[] = [];
  const state: ReaderState = {};
  let offset = 0;
  for await (const { bytes, kind } of chunksOf(readBytes(file))) {
    // A half-written line cannot be told from a copy yet.
    if (kind === "tail") break;
    forEachLine(bytes, (start, end) => {
      const record = kind === "lines" ? parseLine(bytes, start, end) : "broken";
      const entry = typeof record === "string" ? {} : readers[file.tool].read(record, state);
      lines.push({
        range: [offset + start, offset + end],
        keys: entry.ids?.map(fingerprint) ?? [],
        looseKey: entry.looseId && looseFingerprint(entry.looseId),
        isMessage: entry.message !== undefined,
        isHeader: entry.isHeader,
        isRecap: Boolean(entry.message?.compaction ?? entry.message?.isCompactSummary),
        usage: entry.request ? "new" : reportsUsage(file, record, entry) ? "repeated" : undefined,
        title: entry.customTitle ?? entry.aiTitle,
        titleKey: entry.titleHint && fingerprint(entry.titleHint.recordId),
      });
    });
    offset += bytes.length;
  }
  return lines;
}

const reportsUsage = ({ tool }: SourceFile, record: Json | string, entry: Entry) =>
  typeof record !== "string" && !entry.message && readers[tool].read(record, {}).request !== undefined;

/** A line with no id of its own, such as a title or a queued prompt, shares the fate of its neighbours. */
function keptLines(lines: Line[], blocked: Set<string>): Line[] {
  const isCopy = ({ keys, looseKey }: Line) =>
    keys.some((key) => blocked.has(key)) || blocked.has(looseKey ?? "");
  const lastCopy = lines.findLastIndex(isCopy);
  const precedesOwn: boolean[] = [];
  for (let at = lines.length - 1, isOwn = true; at >= 0; at--) {
    const line = lines[at] as Line;
    if (line.keys.length > 0) isOwn = !isCopy(line);
    precedesOwn[at] = isOwn;
  }
  let followsOwn = false;
  return lines.filter((line, at) => {
    if (line.isHeader) return true;
    if (line.keys.length > 0 || isCopy(line)) followsOwn = !isCopy(line);
    else if (line.isMessage)
      followsOwn = at > lastCopy || precedesOwn[at] === true || (followsOwn && !!line.looseKey);
    return followsOwn;
  });
}

/** The agents write titles and token totals again, and quote earlier prompts when they compact. */
function withoutEchoes(lines: Line[], kept: Set<Line>, blocked: Set<string>): Line[] {
  const oldTitles = new Set(lines.flatMap((line) => (kept.has(line) ? [] : (line.title ?? []))));
  let isTotalOwn = true;
  return lines.filter((line) => {
    const { isRecap, usage, title = "", titleKey = "" } = line;
    if (usage === "new") isTotalOwn = kept.has(line);
    const isEcho = isRecap || oldTitles.has(title) || blocked.has(titleKey) || (usage && !isTotalOwn);
    return kept.has(line) && !isEcho;
  });
}

function joinRanges(lines: Line[]): Range[] {
  const ranges: Range[] = [];
  for (const { range } of lines) {
    const last = ranges.at(-1);
    if (last?.[1] === range[0]) last[1] = range[1];
    else ranges.push([...range]);
  }
  return ranges;
}
