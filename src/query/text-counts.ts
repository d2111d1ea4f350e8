import { sql } from "drizzle-orm";
import { block, session } from "../../drizzle/schema.ts";
import { readBlocks } from "../db/blocks.ts";
import type { Db } from "../db/connection.ts";
import { entriesOf } from "../db/messages.ts";
import { indexRowsOf, spillTextOf, textOf } from "../db/search-text.ts";

/** The figures of `db info --full`, which take a reading of every message. */
export async function countText(db: Db) {
  const titles = await db.$count(session, sql`${session.title} is not null`);
  const counts = { blocks: 0, fts_rows: titles, text_bytes: 0 };
  for await (const stored of readBlocks(db, sql`${block.messageCount} > 0`)) {
    if (stored.kind === "spill") {
      counts.fts_rows++;
      counts.text_bytes += Buffer.byteLength(spillTextOf(stored.bytes));
      continue;
    }
    for (const {
      seq,
      entry: { message },
    } of entriesOf(stored)) {
      if (!message || seq === undefined) continue;
      counts.blocks += message.parts.length;
      counts.fts_rows += indexRowsOf(message, seq).length;
      for (const part of message.parts) counts.text_bytes += Buffer.byteLength(textOf(part));
    }
  }
  return counts;
}
