// New sessions as they would be stored, so that rules can judge them before any of their text is written.
import { type SQL, sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { among, selectRows, tuples, valuesOf } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { identityKey } from "../lifecycle/identity.ts";
import type { Terms } from "../lifecycle/rule-matching.ts";
import { deletedKeysAmong } from "../lifecycle/tombstones.ts";
import { idsWhere, withAncestors, withDescendants } from "../lifecycle/tree.ts";
import type { Range } from "./chunks.ts";
import { applyFacts, type Facts } from "./facts.ts";
import { scanFile } from "./scan.ts";
import type { Arrival } from "./screening.ts";
import { applyHeader, loadSessions, newSession, type SessionRow } from "./session-rows.ts";
import { siftCopies } from "./without-copies.ts";

/** What the filters and the walks through a family look at. */
const { id, tool, sourceSessionId, rootSourceId, parentSourceId, parentSessionId, spawnDepth } = session;
const { projectPath, model, startedAt, endedAt, hasSecret } = session;
const JUDGED = {
  ...{ id, tool, sourceSessionId, rootSourceId, parentSourceId, parentSessionId, spawnDepth },
  ...{ projectPath, model, startedAt, endedAt, hasSecret },
};
export type Judged = Pick<SessionRow, keyof typeof JUDGED>;

/** By identity. A draft has a negative id; the other rows are the drafts' stored relatives. */
export type Drafts = Map<string, Judged>;

export const isDraft = ({ id }: Judged) => id < 0;

export async function draftSessions(db: Db, rules: Terms[], arrivals: Arrival[]): Promise<Drafts> {
  const related = arrivals.flatMap(({ tool, sourceSessionId, rootSourceId, parentSourceId }) =>
    [sourceSessionId, rootSourceId ?? [], parentSourceId ?? []]
      .flat()
      .map((name) => ({ tool, sourceSessionId: name })),
  );
  const stored = await loadSessions(db, related);
  const fresh = arrivals.filter((arrival) => !stored.has(identityKey(arrival)));
  if (fresh.length === 0) return new Map();

  const drafts = new Map<string, SessionRow>();
  const needsSecrets = rules.some(({ filters }) => filters.has_secret);
  for (const arrival of fresh) {
    const row = drafts.get(identityKey(arrival)) ?? newSession(-1 - drafts.size, arrival);
    drafts.set(identityKey(arrival), row);
    applyHeader(row, arrival.header);
    // A file that cannot be read is reported when it is stored.
    await fillDraft(db, row, arrival, needsSecrets).catch(() => {});
  }
  const relatives = await storedRelatives(db, [...drafts.values()], [...stored.values()]);
  const rows = new Map([...relatives, ...drafts.values()].map((row) => [identityKey(row), row]));
  for (const row of rows.values()) {
    const keys = [row.parentSourceId, row.rootSourceId].map((name) => `${row.tool} ${name}`);
    row.parentSessionId ??= keys.map((key) => rows.get(key)?.id).find(Boolean) ?? null;
  }
  return rows;
}

/** Copies of deleted records would be left out, so they must not count against the rest. */
async function fillDraft(db: Db, row: SessionRow, arrival: Arrival, needsSecrets: boolean): Promise<void> {
  let gist = await readGist(arrival, needsSecrets);
  if ((await deletedKeysAmong(db, gist.keys.flat())).length > 0) {
    const { keep } = await siftCopies(db, arrival.file, arrival.header);
    if (keep) gist = await readGist(arrival, needsSecrets, keep);
  }
  for (const facts of gist.facts) applyFacts(row, facts);
  row.hasSecret ||= gist.hasSecret;
  const uses = [...Map.groupBy(gist.modelOf.values(), (model) => model)];
  row.model =
    uses.sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || (a < b ? -1 : 1))[0]?.[0] ?? row.model;
}

async function readGist({ file, header }: Arrival, needsSecrets: boolean, keep?: Range[]) {
  const findSecrets = needsSecrets ? (await import("../secrets/detect.ts")).findSecrets : undefined;
  const gist = {
    facts: [] as Facts[],
    keys: [] as string[][],
    modelOf: new Map<string, string>(),
    hasSecret: false,
  };
  for await (const { facts, keys, requests, bytes } of scanFile(file, header, keep)) {
    gist.facts.push(facts);
    gist.keys.push(keys);
    for (const { id, model } of requests) if (model) gist.modelOf.set(id, model);
    if (findSecrets) gist.hasSecret ||= (await findSecrets(bytes.toString())).length > 0;
  }
  return gist;
}

/** The stored trees that the drafts join or adopt. Their activity, and what spares them, count for the drafts too. */
function storedRelatives(db: Db, drafts: Judged[], elders: Judged[]): Promise<Judged[]> {
  const names = drafts.map((row) => row.sourceSessionId);
  const children = idsWhere(sql`${among(rootSourceId, names)} or ${among(parentSourceId, names)}`);
  const above = withAncestors(valuesOf(elders.map((row) => row.id)));
  const family = withDescendants(sql`(select * from ${children} union select * from ${above})`);
  return selectRows(db, JUDGED, sql`${session} where ${id} in ${family}`);
}

/** A `with` clause that makes these rows the session table, so that the same filters judge them. */
export function shadowOf(drafts: Drafts): SQL {
  const values = [...drafts.values()].map((row) =>
    Object.keys(JUDGED).map((field) => row[field as keyof Judged]),
  );
  const names = Object.values(JUDGED).map(({ name }) => name);
  return sql`with session(${sql.raw(names.join())}) as materialized (${tuples(values)})`;
}
