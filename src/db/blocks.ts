import { type SQL, sql } from "drizzle-orm";
import { block, fileVersion, session } from "../../drizzle/schema.ts";
import { among, type RowOf, selectRows } from "./bulk.ts";
import { decompress } from "./compression.ts";
import type { Db } from "./connection.ts";

const FETCH_BYTES = 4 << 20;

const BLOCK_FIELDS = {
  id: block.id,
  sessionId: block.sessionId,
  versionId: block.versionId,
  offset: block.offset,
  size: block.size,
  firstSeq: block.firstSeq,
  messageCount: block.messageCount,
  messageOffsets: block.messageOffsets,
  readerState: block.readerState,
  kind: fileVersion.kind,
  tool: session.tool,
};

export type BlockInfo = RowOf<typeof BLOCK_FIELDS>;
export type StoredBlock = BlockInfo & { bytes: Buffer };

/** In the order of their sessions and messages. */
export function findBlocks(db: Db, where: SQL): Promise<BlockInfo[]> {
  return selectRows(
    db,
    BLOCK_FIELDS,
    sql`${block} join ${fileVersion} on ${fileVersion.id} = ${block.versionId}
      join ${session} on ${session.id} = ${block.sessionId}
      where ${where} order by ${block.sessionId}, ${block.firstSeq}, ${block.id}`,
  );
}

/** Fetches and decompresses blocks a few at a time, so that memory stays flat. */
export async function* loadBlocks<Info extends { id: number; size: number }>(
  db: Db,
  blocks: Info[],
  isUnwanted?: (info: Info) => boolean,
): AsyncGenerator<Info & { bytes: Buffer }> {
  for (let start = 0, end = 0; start < blocks.length; start = end) {
    for (let bytes = 0; end < blocks.length && bytes < FETCH_BYTES; end++) bytes += blocks[end]?.size ?? 0;
    const group = blocks.slice(start, end);
    const { rows } = await db.run(
      sql`select ${block.id}, ${block.data} from ${block} where ${among(
        block.id,
        group.map(({ id }) => id),
      )}`,
    );
    const data = new Map(rows.map((row) => [row[0], row[1] as ArrayBuffer]));
    for (const info of group) {
      if (!isUnwanted?.(info))
        yield { ...info, bytes: decompress(data.get(info.id) as ArrayBuffer, info.size) };
    }
    // Native buffers are freed only between turns of the event loop.
    if (end < blocks.length) await new Promise(setImmediate);
  }
}

export async function* readBlocks(db: Db, where: SQL): AsyncGenerator<StoredBlock> {
  yield* loadBlocks(db, await findBlocks(db, where));
}
