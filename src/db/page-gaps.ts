// `secure_delete` clears a row where it is. But when SQLite rebalances a tree it can leave an old copy
// of a row in the unused middle of a page, and that copy outlives the row. The layout is that of
// "B-tree Pages" in SQLite's file format.
import { sql } from "drizzle-orm";
import { among, selectValues } from "./bulk.ts";
import type { Db } from "./connection.ts";

const INTERIOR_TYPES = [0x02, 0x05];
const LEAF_HEADER = 8;
const INTERIOR_HEADER = 12;

// Only JSON can turn hexadecimal text into a number.
const numberAt = (offset: number, bytes: number) =>
  `json_extract('0x' || hex(substr(data, ${offset + 1}, ${bytes})), '$')`;

/** Zeroes the unused middle of every page of these tables. */
export async function clearPageGaps(db: Db, tables: string[]): Promise<void> {
  if (tables.length === 0) return;
  const roots = await selectValues(
    db,
    sql<number>`rootpage`,
    sql`sqlite_schema where ${among(sql`name`, tables)}`,
  );
  const { interior, leaves } = await pagesUnder(db, roots);
  await clearGaps(db, interior, INTERIOR_HEADER);
  await clearGaps(db, leaves, LEAF_HEADER);
}

/** All children of a page are of one kind, so only the first of them is read. */
async function pagesUnder(db: Db, roots: number[]): Promise<{ interior: number[]; leaves: number[] }> {
  const [interior, leaves]: [number[][], number[][]] = [[], []];
  for (let groups = roots.map((root) => [root]); groups.length > 0; ) {
    const isInterior = sql`${among(sql.raw(numberAt(0, 1)), INTERIOR_TYPES)}`;
    const firsts = sql`sqlite_dbpage where ${among(
      sql`pgno`,
      groups.flatMap((group) => group.slice(0, 1)),
    )} and ${isInterior}`;
    const branching = new Set(await selectValues(db, sql<number>`pgno`, firsts));
    const { above = [], below = [] } = Object.groupBy(groups, ([first = 0]) =>
      branching.has(first) ? "above" : "below",
    );
    interior.push(above.flat());
    leaves.push(below.flat());
    const { rows } = await db.run(
      sql`select data from sqlite_dbpage where ${among(sql`pgno`, above.flat())}`,
    );
    groups = rows.map((row) => childrenOf(Buffer.from(row[0] as ArrayBuffer)));
  }
  return { interior: interior.flat(), leaves: leaves.flat() };
}

function childrenOf(page: Buffer): number[] {
  const cells = Array.from({ length: page.readUInt16BE(3) }, (_, at) =>
    page.readUInt16BE(INTERIOR_HEADER + 2 * at),
  );
  return [...cells.map((cell) => page.readUInt32BE(cell)), page.readUInt32BE(8)];
}

/** The gap runs from the end of the cell pointers to the start of the cells. */
async function clearGaps(db: Db, pages: number[], header: number): Promise<void> {
  // Each offset keeps SQLite from merging the queries, and so from copying a page for every mention of it.
  const read = sql`select pgno, data from sqlite_dbpage where ${among(sql`pgno`, pages)} limit -1 offset 0`;
  const bounds = sql.raw(`${header} + 2 * ${numberAt(3, 2)} as start, ${numberAt(5, 2)} as stop`);
  const dirty = sql`select pgno, start, stop from (select pgno, data, ${bounds} from (${read}) limit -1 offset 0)
    where stop > start and substr(data, start + 1, stop - start) != zeroblob(stop - start) limit -1 offset 0`;
  await db.run(sql`update sqlite_dbpage as page
    set data = cast(substr(data, 1, start) || zeroblob(stop - start) || substr(data, stop + 1) as blob)
    from (${dirty}) dirty where page.pgno = dirty.pgno`);
}
