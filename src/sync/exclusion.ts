// Judges new sessions by the delete rules before any of their text is written.
import { getTableColumns, type SQL, sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import { among, selectRows, tuples } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { identityKey } from "../lifecycle/identity.ts";
import { isKnownToHoldSecret, judge, type Terms } from "../lifecycle/rule-matching.ts";
import { withDescendants } from "../lifecycle/tree.ts";
import { applyFacts } from "./facts.ts";
import { scanFile } from "./scan.ts";
import type { Arrival } from "./screening.ts";
import { applyHeader, loadSessions, newSession, type SessionRow } from "./session-rows.ts";

export interface Exclusion {
  arrival: Arrival;
  isResumable: boolean;
  /** Excluding it would also delete stored sessions, which are its children. */
  hasStoredChildren: boolean;
}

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
  for (const row of drafts.values()) {
    const keys = [row.parentSourceId, row.rootSourceId].map((name) => `${row.tool} ${name}`);
    row.parentSessionId = keys.map((key) => (drafts.get(key) ?? stored.get(key))?.id).find(Boolean) ?? null;
  }
  const adopting = await adoptStoredChildren(db, [...drafts.values()]);

  const verdicts = await judge(db, rules, isKnownToHoldSecret, shadowOf([...drafts.values()]));
  const doomed = new Set(verdicts.delete);
  return fresh.flatMap((arrival) => {
    const { id } = drafts.get(identityKey(arrival)) as SessionRow;
    return doomed.has(id)
      ? { arrival, isResumable: verdicts.resumable.has(id), hasStoredChildren: adopting.has(id) }
      : [];
  });
}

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

/** Stored children keep a late parent young. Returns the drafts that have some. */
async function adoptStoredChildren(db: Db, drafts: SessionRow[]): Promise<Set<number>> {
  const names = drafts.map(({ sourceSessionId }) => sourceSessionId);
  const isChild = sql`${among(session.rootSourceId, names)} or ${among(session.parentSourceId, names)}`;
  const { tool, rootSourceId, parentSourceId } = session;
  const latest = sql<string | null>`(select max(ended_at) from session later
    where later.id in ${withDescendants(sql`(select ${session.id})`)})`;
  const children = await selectRows(
    db,
    { tool, rootSourceId, parentSourceId, latest },
    sql`${session} where ${isChild}`,
  );
  const byName = new Map(drafts.map((row) => [identityKey(row), row]));
  const adopting = new Set<number>();
  for (const child of children) {
    const parent =
      byName.get(`${child.tool} ${child.rootSourceId}`) ??
      byName.get(`${child.tool} ${child.parentSourceId}`);
    if (!parent) continue;
    adopting.add(parent.id);
    if (child.latest && parent.endedAt && child.latest > parent.endedAt) parent.endedAt = child.latest;
  }
  return adopting;
}

/** A `with` clause that makes the drafts the session table, so that the same filters judge them. */
function shadowOf(drafts: SessionRow[]): SQL {
  const {
    id,
    tool,
    sourceSessionId,
    projectPath,
    model,
    startedAt,
    endedAt,
    parentSessionId,
    spawnDepth,
    hasSecret,
  } = getTableColumns(session);
  const columns = {
    id,
    tool,
    sourceSessionId,
    projectPath,
    model,
    startedAt,
    endedAt,
    parentSessionId,
    spawnDepth,
    hasSecret,
  };
  const rows = drafts.map((row) => Object.keys(columns).map((field) => row[field as keyof typeof columns]));
  const names = Object.values(columns).map(({ name }) => name);
  return sql`with session(${sql.raw(names.join())}) as materialized (${tuples(rows)})`;
}
