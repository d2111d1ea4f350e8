import { type SQL, sql } from "drizzle-orm";
import { block, fileVersion } from "../../drizzle/schema.ts";
import { loadBlocks } from "./blocks.ts";
import { selectRows } from "./bulk.ts";
import { decompress } from "./compression.ts";
import type { Db } from "./connection.ts";
import { columnsOf } from "./text-as-bytes.ts";

export type Version = typeof fileVersion.$inferSelect;

/** A stored block, of which a version uses the first `used` bytes. */
export interface Extent {
  id: number;
  offset: number;
  size: number;
  used: number;
}

export const findVersions = (db: Db, where: SQL): Promise<Version[]> =>
  db.select(columnsOf(fileVersion)).from(fileVersion).where(where).orderBy(fileVersion.id);

export const tailOf = (version: Version): Buffer =>
  version.tail ? decompress(version.tail) : Buffer.alloc(0);

/** How many bytes `version` takes from each version that it is built on, itself included, oldest first. */
export function lineageOf(version: Version, siblings: Version[]): { id: number; end: number }[] {
  const lineage = [];
  let end = version.size;
  for (let link: Version | undefined = version; link; ) {
    lineage.unshift({ id: link.id, end });
    end = Math.min(end, link.baseSize);
    const baseId: number | null = link.baseId;
    link = siblings.find(({ id }) => id === baseId);
  }
  return lineage;
}

export async function extentsOf(db: Db, version: Version, siblings: Version[]): Promise<Extent[]> {
  const extents: Extent[] = [];
  for (const { id, end } of lineageOf(version, siblings)) {
    const blocks = await selectRows(
      db,
      { id: block.id, offset: block.offset, size: block.size },
      sql`${block} where ${block.versionId} = ${id} and ${block.offset} < ${end} order by ${block.offset}`,
    );
    for (const info of blocks) extents.push({ ...info, used: Math.min(info.size, end - info.offset) });
  }
  return extents;
}

/** The file's bytes as they were read, a half-written last line included. */
export async function* readVersion(db: Db, version: Version, siblings: Version[]): AsyncGenerator<Buffer> {
  for await (const { bytes, used } of loadBlocks(db, await extentsOf(db, version, siblings))) {
    yield bytes.subarray(0, used);
  }
  if (version.tail) yield tailOf(version);
}

/** The same by id, or undefined if it is gone. It loads only the versions that this one is built on. */
export async function openVersion(db: Db, id: number): Promise<AsyncGenerator<Buffer> | undefined> {
  const bases = sql`with recursive base(id) as (
    select ${BigInt(id)} union select v.base_id from file_version v join base using (id)) select id from base`;
  const lineage = await findVersions(db, sql`${fileVersion.id} in (${bases})`);
  const version = lineage.find((one) => one.id === id);
  return version && readVersion(db, version, lineage);
}
