import { isObject, type Json, parseJson } from "./json.ts";

export const NEWLINE = 0x0a;

/** Calls `visit` with the bounds of each line, its newline included. */
export function forEachLine(bytes: Buffer, visit: (start: number, end: number) => void): void {
  for (let start = 0; start < bytes.length; ) {
    const end = lineEnd(bytes, start);
    visit(start, end);
    start = end;
  }
}

export const lineEnd = (bytes: Buffer, start: number) => bytes.indexOf(NEWLINE, start) + 1 || bytes.length;

export function parseLine(bytes: Buffer, start: number, end: number): Json | "blank" | "broken" {
  const line = bytes.toString("utf8", start, end);
  const value = parseJson(line) ?? parseRepaired(line);
  if (isObject(value)) return value;
  return value === "" ? "blank" : "broken";
}

// Editors add a byte order mark (which trim removes), and a crash can leave NULs before a good record.
function parseRepaired(line: string): unknown {
  const trimmed = line.replaceAll("\0", " ").trim();
  return trimmed === "" ? "" : parseJson(trimmed);
}

export function recordsOf(bytes: Buffer): Json[] {
  const records: Json[] = [];
  forEachLine(bytes, (start, end) => {
    const record = parseLine(bytes, start, end);
    if (typeof record === "object") records.push(record);
  });
  return records;
}
