import { isPassword, type Match } from "./match.ts";
import { unescapedPieces } from "./pieces.ts";
import { findWindows } from "./prefilter.ts";
import { PRIVATE_KEY } from "./private-key.ts";
import { scan } from "./scan.ts";

export interface Secret {
  kind: string;
  /** The same string however the credential was escaped. For a URL, only the password. */
  value: string;
  /** The 0-based line of the scanned text on which the credential starts. */
  line: number;
}

/** Finds every occurrence of a credential in raw JSONL lines or plain text, in order. */
export async function findSecrets(text: string): Promise<Secret[]> {
  const secrets: Secret[] = [];
  const lineInText = lineCounter(text);
  for (const window of findWindows(text)) {
    for (const piece of unescapedPieces(text, window)) {
      const lineInPiece = lineCounter(piece.text);
      for (const match of await scan(piece.text)) {
        if (match.start < piece.from || match.start >= piece.to) continue;
        const line = lineInText(piece.start) + lineInPiece(match.start);
        secrets.push({ kind: match.kind, value: detachedValue(match), line });
      }
    }
  }
  return secrets;
}

/** Enough to recognise a credential in its provider's list, and no hint of its length. */
export function mask({ kind, value }: Secret): string {
  const hidden = "********";
  if (isPassword(kind) || kind === PRIVATE_KEY || value.length < 20) return hidden;
  return value.slice(0, 4) + hidden + (value.length < 32 ? "" : value.slice(-4));
}

/** Maps ascending offsets to lines, reading the text once over all calls. */
function lineCounter(text: string): (offset: number) => number {
  let line = 0;
  let next = text.indexOf("\n");
  return (offset) => {
    for (; next !== -1 && next < offset; next = text.indexOf("\n", next + 1)) line++;
    return line;
  };
}

// A substring keeps its whole block in memory for as long as the caller holds it.
function detachedValue(match: Match): string {
  return match.value.split("").join("");
}
