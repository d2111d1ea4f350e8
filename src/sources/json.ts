// Transcripts are untyped and change often, so every field is read through these and may be absent.

export type Json = Record<string, unknown>;

const NOTHING: Json = Object.freeze({});
const MAX_LABEL_LENGTH = 4096;
const MAX_COUNT = 1e11;

export const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const object = (value: unknown): Json => (isObject(value) ? value : NOTHING);

export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** A short value bound for a text column, which would cut it at a NUL and cannot hold a lone surrogate. */
export function label(value: unknown): string | undefined {
  if (typeof value !== "string" || value === "") return undefined;
  return value.slice(0, MAX_LABEL_LENGTH).toWellFormed().replaceAll("\0", "\uFFFD");
}

export const count = (value: unknown): number =>
  typeof value === "number" && value > 0 && value < MAX_COUNT ? Math.floor(value) : 0;

const YEAR_10000 = Date.UTC(10_000, 0);

/** Milliseconds since 1970, within the years whose ISO form sorts as text. */
export function time(value: unknown): number | undefined {
  const parsed = typeof value === "string" ? Date.parse(value) : Number.NaN;
  return parsed >= 0 && parsed < YEAR_10000 ? parsed : undefined;
}

/** Undefined when the text is not JSON. */
export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

/** Every string and number in a value, in order. A loop, because input may nest deeper than the stack. */
export function leaves(root: unknown, include: "values" | "keys too" = "values"): string[] {
  const found: string[] = [];
  const pending = [root];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === "string" || typeof value === "number") found.push(String(value));
    if (typeof value !== "object" || value === null) continue;
    const children = Object.values(value);
    for (let at = children.length - 1; at >= 0; at--) pending.push(children[at]);
    if (include === "keys too" && !Array.isArray(value)) for (const key in value) found.push(key);
  }
  return found;
}
