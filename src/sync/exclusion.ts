// Judges new sessions by the delete rules before any of their text is written.
import { type SQL, sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { among, selectRows, tuples, valuesOf } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { identityKey } from "../lifecycle/identity.ts";
import { isKnownToHoldSecret, judge, type Terms } from "../lifecycle/rule-matching.ts";
import { idsWhere, withAncestors, withDescendants } from "../lifecycle/tree.ts";
import type { UnstoredSession } from "../shapes.ts";
import { applyFacts } from "./facts.ts";
import { scanFile } from "./scan.ts";
import type { Arrival } from "./screening.ts";
import { applyHeader, loadSessions, newSession, type SessionRow } from "./session-rows.ts";

export interface Exclusion {
  arrival: Arrival;
  summary: UnstoredSession;
  isResumable: boolean;
  /** Excluding it would also delete stored sessions, which are its children. */
  hasStoredChildren: boolean;
}

/** What the filters and the walks through a family look at. */
const { id, tool, sourceSessionId, rootSourceId, parentSourceId, parentSessionId, spawnDepth } = session;
const { projectPath, model, startedAt, endedAt, hasSecret } = session;
const JUDGED = {
  ...{ id, tool, sourceSessionId, rootSourceId, parentSourceId, parentSessionId, spawnDepth },
  ...{ projectPath, model, startedAt, endedAt, hasSecret },
};
type Judged = Pick<SessionRow, keyof typeof JUDGED>;

export async function findExcluded(db: Db, rules: Terms[], arrivals: Arrival[]): Promise<Exclusion[]> {
  const related = arrivals.flatMap(({ tool, sourceSessionId, rootSourceId, parentSourceId }) =>
    [sourceSessionId, rootSourceId ?? [], parentSourceId ?? []]
      .flat()
      .map((name) => ({ tool, sourceSessionId: name })),
  );
  const stored = await loadSessions(db, related);
  const fresh = arrivals.filter((arrival) => !stored.has(identityKey(arrival)));
  if (fresh.length === 0) return [];

  // Rows as they would be stored, under ids that no session has.
  const drafts = new Map<string, SessionRow>();
  const needsSecrets = rules.some(({ filters }) => filters.has_secret);
  for (const arrival of fresh) {
    const row = drafts.get(identityKey(arrival)) ?? newSession(-1 - drafts.size, arrival);
    drafts.set(identityKey(arrival), row);
    // A file that cannot be read is reported when it is stored.
    await fillDraft(row, arrival, needsSecrets).catch(() => {});
  }
  const relatives = await storedRelatives(db, [...drafts.values()], [...stored.values()]);
  const rows = new Map([...relatives, ...drafts.values()].map((row) => [identityKey(row), row]));
  for (const row of rows.values()) {
    const keys = [row.parentSourceId, row.rootSourceId].map((name) => `${row.tool} ${name}`);
    row.parentSessionId ??= keys.map((key) => rows.get(key)?.id).find(Boolean) ?? null;
  }
  const adopting = withStoredDescendants([...rows.values()]);

  const verdicts = await judge(db, rules, isKnownToHoldSecret, shadowOf([...rows.values()]));
  const doomed = new Set(verdicts.delete);
  return fresh.flatMap((arrival) => {
    const draft = drafts.get(identityKey(arrival)) as SessionRow;
    if (!doomed.has(draft.id)) return [];
    const [isResumable, hasStoredChildren] = [verdicts.resumable.has(draft.id), adopting.has(draft.id)];
    return { arrival, summary: summaryOf(draft), isResumable, hasStoredChildren };
  });
}

const summaryOf = (draft: SessionRow): UnstoredSession => ({
  tool: draft.tool,
  source_session_id: draft.sourceSessionId,
  project_path: draft.projectPath,
  started_at: draft.startedAt,
  ended_at: draft.endedAt,
});

async function fillDraft(row: SessionRow, { file, header }: Arrival, needsSecrets: boolean): Promise<void> {
  const findSecrets = needsSecrets ? (await import("../secrets/detect.ts")).findSecrets : undefined;
  const modelOf = new Map<string, string>();
  applyHeader(row, header);
  for await (const { facts, requests, bytes } of scanFile(file, header)) {
    applyFacts(row, facts);
    for (const { id, model } of requests) if (model) modelOf.set(id, model);
    if (findSecrets) row.hasSecret ||= (await findSecrets(bytes.toString())).length > 0;
  }
  const uses = [...Map.groupBy(modelOf.values(), (model) => model)];
  row.model =
    uses.sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || (a < b ? -1 : 1))[0]?.[0] ?? row.model;
}

/** The stored trees that the drafts join or adopt. Their activity, and what spares them, count for the drafts too. */
function storedRelatives(db: Db, drafts: Judged[], elders: Judged[]): Promise<Judged[]> {
  const names = drafts.map((row) => row.sourceSessionId);
  const children = idsWhere(sql`${among(rootSourceId, names)} or ${among(parentSourceId, names)}`);
  const above = withAncestors(valuesOf(elders.map((row) => row.id)));
  const family = withDescendants(sql`(select * from ${children} union select * from ${above})`);
  return selectRows(db, JUDGED, sql`${session} where ${id} in ${family}`);
}

function withStoredDescendants(rows: Judged[]): Set<number | null> {
  const parentOf = new Map<number | null, number | null>(rows.map((row) => [row.id, row.parentSessionId]));
  const above = new Set(rows.filter((row) => row.id > 0).map((row) => row.parentSessionId));
  for (const one of above) above.add(parentOf.get(one) ?? null);
  return above;
}

/** A `with` clause that makes these rows the session table, so that the same filters judge them. */
function shadowOf(rows: Judged[]): SQL {
  const values = rows.map((row) => Object.keys(JUDGED).map((field) => row[field as keyof Judged]));
  const names = Object.values(JUDGED).map(({ name }) => name);
  return sql`with session(${sql.raw(names.join())}) as materialized (${tuples(values)})`;
}
