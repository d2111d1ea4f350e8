import { type SQL, sql } from "drizzle-orm";
import { block, session } from "../../drizzle/schema.ts";
import { readBlocks } from "../db/blocks.ts";
import { selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { messageAt, offsetsOf } from "../db/messages.ts";
import { placeOf, Rank, rankOf, rowIdOf, textOf } from "../db/search-text.ts";
import { matcherFor } from "../lifecycle/contains.ts";
import { lineEnd } from "../sources/lines.ts";

/** Candidates for a query of symbols alone, such as `=>` or an emoji, which the index has no terms for. */
export async function scanForSymbols(db: Db, spellings: string[], scope: SQL): Promise<number[]> {
  const inTitle = sql.join(
    spellings.map((symbols) => sql`instr(${session.title}, ${symbols})`),
    sql` or `,
  );
  const titled = await selectValues(db, session.id, sql`${session} where ${scope} and (${inTitle})`);
  const rowIds = new Set(titled.map((id) => rowIdOf(id, placeOf(0, Rank.title))));
  const matchers = spellings.map(matcherFor);
  const mayHold = (bytes: Buffer) => matchers.some((matches) => matches(bytes));
  for await (const stored of readBlocks(db, sql`${scope} and ${block.messageCount} > 0`)) {
    const { bytes, sessionId, firstSeq } = stored;
    const add = (at: number, rank: number) => rowIds.add(rowIdOf(sessionId, placeOf(firstSeq + at, rank)));
    if (!mayHold(bytes)) continue;
    if (stored.kind === "spill") {
      add(0, Rank.spill);
      continue;
    }
    for (const [at, start] of offsetsOf(stored).entries()) {
      const { message } = mayHold(bytes.subarray(start, lineEnd(bytes, start)))
        ? messageAt(stored, start)
        : {};
      for (const part of message?.parts ?? []) {
        const text = textOf(part);
        if (message && spellings.some((symbols) => text.includes(symbols))) add(at, rankOf(message, part));
      }
    }
  }
  return [...rowIds];
}
