// What the archive keeps of a file that it refuses: its stamp, and the fingerprints of its records.
import type { Db } from "../db/connection.ts";
import { addDeletedKeys, findTombstones, isLead, type Lead } from "../lifecycle/burial.ts";
import { identityKey } from "../lifecycle/identity.ts";
import { deletedKeysAmong } from "../lifecycle/tombstones.ts";
import { scanFile } from "./scan.ts";
import type { Arrival } from "./screening.ts";
import { loadSources, recordOf, saveSources } from "./source-records.ts";

export interface Refusal {
  arrival: Arrival;
  keys: string[];
}

/** Whether this archive has refused a session's file before, here or where it lay before a move. */
export async function seenBefore(db: Db, refusals: Refusal[]): Promise<(refusal: Refusal) => boolean> {
  const tombstones = await findTombstones(
    db,
    refusals.map(({ arrival }) => arrival),
  );
  const pathsOf = ({ arrival }: Refusal) =>
    [arrival.file.path, tombstones.get(identityKey(arrival))?.sourcePath ?? []].flat();
  const sources = await loadSources(db, refusals.flatMap(pathsOf));
  return (refusal) => pathsOf(refusal).some((path) => sources.get(path)?.status === "skipped_deleted");
}

export async function fingerprintsOf({ file, header }: Arrival): Promise<{ keys: string[]; leads: Lead[] }> {
  const [keys, leads]: [string[][], Lead[][]] = [[], []];
  try {
    for await (const block of scanFile(file, header)) {
      keys.push(block.keys);
      leads.push(block.calls.filter(isLead));
    }
  } catch {
    // It stays refused by its identity, and the next sync tries the rest again.
    file.stamp = null;
  }
  return { keys: keys.flat(), leads: leads.flat() };
}

export async function recordRefusals(db: Db, refusals: Refusal[]): Promise<void> {
  const tombstones = await findTombstones(
    db,
    refusals.map(({ arrival }) => arrival),
  );
  // Copies of what another tombstone blocks stay that one's alone, or lifting this one would bring them back.
  const blocked = new Set(
    await deletedKeysAmong(
      db,
      refusals.flatMap(({ keys }) => keys),
    ),
  );
  const standing = refusals.flatMap(({ arrival, keys }) => {
    const grave = tombstones.get(identityKey(arrival));
    const own = keys.filter((key) => !blocked.has(key));
    return grave?.isMarked ? { tombstoneId: grave.id, keys: own, file: arrival.file } : [];
  });
  await addDeletedKeys(db, standing);
  await saveSources(
    db,
    standing.map(({ file }) => recordOf(file, "skipped_deleted")),
  );
}
