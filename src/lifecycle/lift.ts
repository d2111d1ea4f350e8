import { getTableColumns, sql } from "drizzle-orm";
import { ingestSource, session, tombstone } from "../../drizzle/schema.ts";
import { among, type RowOf, selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { DecantError, invalid } from "../errors.ts";
import { hasIdentity, type Identity, identityKey, SPAWN_TOOL } from "./identity.ts";
import { checkIds, findBySourceId, listSome, narrow } from "./ids.ts";
import { dropMarks, type Marked, releaseMarks } from "./marks.ts";
import { deletedAmong } from "./tombstones.ts";

const FIELDS = getTableColumns(tombstone);
export type TombstoneRow = RowOf<typeof FIELDS>;

/** The tombstones that these source ids or prefixes name, with those of the descendants that went with them. */
export async function planLift(db: Db, given: string[]): Promise<TombstoneRow[]> {
  const typed = checkIds(given);
  const standing = await selectRows(db, FIELDS, sql`${tombstone} where not ${tombstone.isLifted}`);
  const byId = new Map(standing.map((row) => [row.id, row]));
  const found = (await findBySourceId(db, "tombstone", typed)).filter(({ id }) => byId.has(id));
  const bySource = Map.groupBy(found, ({ at }) => at);
  const lifted = new Set(
    typed.map((value, at) => {
      const [first, ...others] = narrow(value, bySource.get(at));
      if (!first)
        throw new DecantError(
          "not_found",
          `no tombstone has the source id ${value}; see \`decant tombstones ls\``,
        );
      if (others.length > 0) {
        throw invalid(
          `"${value}" could name ${listSome([first, ...others].map((one) => one.sourceSessionId))}`,
        );
      }
      return byId.get(first.id) as TombstoneRow;
    }),
  );
  const children = Map.groupBy(
    standing.filter((row) => row.withParent),
    (row) => `${row.tool} ${row.parentSourceId}`,
  );
  for (const row of lifted) for (const child of children.get(identityKey(row)) ?? []) lifted.add(child);
  await refuseOrphans(db, [...lifted]);
  return [...lifted];
}

/** A child of a session that stays deleted would only be deleted again by the next sync. */
async function refuseOrphans(db: Db, lifted: TombstoneRow[]): Promise<void> {
  const names = new Set(lifted.map(({ sourceSessionId }) => sourceSessionId));
  for (const [tool, rows] of Map.groupBy(lifted, (row) => row.tool)) {
    const parents = rows.flatMap(({ parentSourceId }) =>
      parentSourceId && !names.has(parentSourceId) ? parentSourceId : [],
    );
    const [deleted] = await deletedAmong(db, tool, parents);
    if (deleted) throw invalid(`the parent ${deleted} is deleted too; lift it as well`);
  }
}

/** Lets the next sync read these sessions again. */
export async function liftTombstones(db: Db, sessions: (Identity & Marked)[]): Promise<void> {
  if (sessions.length === 0) return;
  const rows = await selectRows(db, FIELDS, sql`${tombstone} where ${hasIdentity(tombstone, sessions)}`);
  const spawnIds = rows.flatMap((row): string[] => JSON.parse(row.spawnIds));
  await dropMarks(
    db,
    spawnIds.map((sourceSessionId) => ({ tool: SPAWN_TOOL, sourceSessionId })),
  );
  await releaseMarks(db, sessions, "lifted");
  await db
    .update(tombstone)
    .set({ isLifted: true, spawnIds: "[]" })
    .where(
      among(
        tombstone.id,
        rows.map(({ id }) => id),
      ),
    );
  // A skipped file cannot be traced to its session, and a partial session may have lacked only these records.
  const partial = sql`(select ${session.id} from ${session} where ${session.isPartial})`;
  await db
    .update(ingestSource)
    .set({ stamp: null })
    .where(sql`${ingestSource.sessionId} is null or ${ingestSource.sessionId} in ${partial}`);
}
