import { sql } from "drizzle-orm";
import { deletedKey } from "../../drizzle/schema.ts";
import { selectValues } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import { findTombstones } from "../lifecycle/burial.ts";
import { identityKey } from "../lifecycle/identity.ts";
import { type Lineage, reopen } from "../lifecycle/inheritance.ts";
import type { SourceFile } from "./discover.ts";
import { hasUnseenMessage } from "./without-copies.ts";

type Candidate = Lineage & { file: SourceFile };

/**
 * A session that an age rule deleted is welcome again once it has something new to say. After that,
 * so is each subagent that went with it, which is why this repeats.
 */
export async function reopenResumed(archive: Archive, arrivals: Candidate[]): Promise<void> {
  const resumed = await archive.read((db) => findResumed(db, arrivals));
  if (resumed.length === 0) return;
  await archive.write((db) => reopen(db, resumed));
  await reopenResumed(archive, arrivals);
}

async function findResumed(db: Db, arrivals: Candidate[]): Promise<Candidate[]> {
  const graves = await findTombstones(db, arrivals);
  const parents = await findTombstones(
    db,
    [...graves.values()].map(({ tool, parentSourceId }) => ({ tool, sourceSessionId: parentSourceId ?? "" })),
  );
  const found: Candidate[] = [];
  for (const arrival of arrivals) {
    const grave = graves.get(identityKey(arrival));
    if (!grave?.isMarked) continue;
    const parent = grave.withParent ? parents.get(`${grave.tool} ${grave.parentSourceId}`) : undefined;
    const mayResume = grave.isResumable || (parent && !parent.isMarked && !parent.isLifted);
    if (mayResume && (await isResumed(db, arrival.file, grave.id))) found.push(arrival);
  }
  return found;
}

async function isResumed(db: Db, file: SourceFile, tombstoneId: number): Promise<boolean> {
  const keys = await selectValues(
    db,
    deletedKey.key,
    sql`${deletedKey} where ${deletedKey.tombstoneId} = ${tombstoneId}`,
  );
  return hasUnseenMessage(file, new Set(keys)).catch(() => false);
}
