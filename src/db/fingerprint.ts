import { hash } from "node:crypto";

const LOOSE_MARK = "~";

/** 72 bits of an id's hash: short to index, and safe to keep after a deletion. Part of the stored format. */
export const fingerprint = (id: string): string => hash("sha256", id, "base64url").slice(0, 12);

/** For an id that cannot prove a copy by itself. These sort after all others. */
export const looseFingerprint = (id: string): string => LOOSE_MARK + fingerprint(id);

export const isLoose = (key: string) => key.startsWith(LOOSE_MARK);

/** For a child or a saved output that a tool call in this family names. */
export const namedFingerprint = (family: string, name: string): string =>
  looseFingerprint(`${family}\n${name}`);
