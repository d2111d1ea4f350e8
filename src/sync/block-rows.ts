import { desc, eq } from "drizzle-orm";
import { block } from "../../drizzle/schema.ts";
import { compress, decompress } from "../db/compression.ts";
import type { Db } from "../db/connection.ts";
import { offsetsOf } from "../db/messages.ts";
import { columnsOf } from "../db/text-as-bytes.ts";
import { NEWLINE } from "../sources/lines.ts";

export type BlockRow = Omit<typeof block.$inferSelect, "id" | "data"> & { data: Uint8Array };

const ROWS_PER_STATEMENT = 1000;
// A session that is watched grows a line at a time, and lines compress badly alone.
const JOIN_BELOW_BYTES = 64 << 10;

const NUMBERS = ["sessionId", "versionId", "offset", "size", "firstSeq", "messageCount"] as const;
const FIELDS = [...NUMBERS, "messageOffsets", "readerState", "data"] as const;
const INSERT = `insert into block (${FIELDS.map((field) => `"${block[field].name}"`).join()}) values `;
const PLACEHOLDERS = `(${FIELDS.map(() => "?").join()})`;

/** Blobs cannot cross as JSON, and Drizzle takes longer to build this statement than SQLite to run it. */
export async function insertBlocks(db: Db, rows: BlockRow[]): Promise<void> {
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    const group = rows.slice(start, start + ROWS_PER_STATEMENT);
    await db.$client.execute({
      sql: INSERT + Array(group.length).fill(PLACEHOLDERS).join(),
      args: group.flatMap((row) => FIELDS.map((field) => row[field])),
    });
  }
}

/** Adds a small block to the small one before it, if there is one. */
export async function joinToLastBlock(db: Db, added: BlockRow): Promise<boolean> {
  if (added.size >= JOIN_BELOW_BYTES) return false;
  const [last] = await db
    .select(columnsOf(block))
    .from(block)
    .where(eq(block.versionId, added.versionId))
    .orderBy(desc(block.offset))
    .limit(1);
  if (!last || last.size >= JOIN_BELOW_BYTES || last.firstSeq + last.messageCount !== added.firstSeq)
    return false;
  const bytes = decompress(last.data);
  // Without a newline between them, two records would become one broken line.
  if (last.offset + last.size !== added.offset || bytes.at(-1) !== NEWLINE) return false;
  await db
    .update(block)
    .set({
      size: last.size + added.size,
      messageCount: last.messageCount + added.messageCount,
      messageOffsets: JSON.stringify([
        ...offsetsOf(last),
        ...offsetsOf(added).map((start) => last.size + start),
      ]),
      data: compress(Buffer.concat([bytes, decompress(added.data)])),
    })
    .where(eq(block.id, last.id));
  return true;
}
