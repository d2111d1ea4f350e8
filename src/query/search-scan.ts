import { type SQL, sql } from "drizzle-orm";
import { block, session } from "../../drizzle/schema.ts";
import { readBlocks } from "../db/blocks.ts";
import { selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { postingsOf, storedIndexRows } from "../db/search-index.ts";
import { placeOf, Rank, rowIdOf } from "../db/search-text.ts";
import { matcherFor } from "../lifecycle/contains.ts";

/** Candidates for a query of symbols alone, such as `=>` or an emoji, which the index has no terms for. */
export async function scanForSymbols(db: Db, symbols: string, scope: SQL): Promise<number[]> {
  const titled = await selectValues(
    db,
    session.id,
    sql`${session} where ${scope} and instr(${session.title}, ${symbols})`,
  );
  const rowIds = titled.map((id) => rowIdOf(id, placeOf(0, Rank.title)));
  const mayHold = matcherFor(symbols);
  for await (const stored of readBlocks(db, sql`${scope} and ${block.messageCount} > 0`)) {
    if (!mayHold(stored.bytes)) continue;
    // Indexable text keeps its ASCII symbols and no others.
    const rows = storedIndexRows(stored).filter(
      ({ body }) => /[^ -~]/.test(symbols) || body.includes(symbols),
    );
    for (const [rowId] of postingsOf(stored.sessionId, stored.firstSeq, rows)) rowIds.push(rowId);
  }
  return rowIds;
}
