import { type SQL, sql } from "drizzle-orm";
import { rule, session, sessionRelease, tombstone } from "../../drizzle/schema.ts";
import { among, selectRows, selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import type { Rule, RuleAction } from "../shapes.ts";
import { cutoffOf } from "./filter-values.ts";
import { anyOf, matchHeads } from "./filters.ts";
import { sameIdentity } from "./identity.ts";
import { isStandingRelease } from "./marks.ts";
import { idsWhere, isHead, subtreeOf, withAncestors, withDescendants } from "./tree.ts";
import { isHidden } from "./visibility.ts";

export type Terms = Pick<Rule, "action" | "filters">;

export interface Verdicts {
  archive: number[];
  delete: number[];
  /** Those to delete that only age rules match. */
  resumable: Set<number>;
}

export async function listRules(db: Db): Promise<Rule[]> {
  const { id, action, filters, createdAt } = rule;
  const rows = await selectRows(
    db,
    { id, action, filters: sql<string>`${filters}`, created_at: createdAt },
    sql`${rule} where ${rule.removedAt} is null order by ${id}`,
  );
  return rows.map((row) => ({ ...row, filters: JSON.parse(row.filters) }));
}

export const matchRule = ({ filters }: Terms, hasSecret: SQL) =>
  matchHeads(filters, filters.has_secret ? [hasSecret] : []);

/** What is older than each of the rules' ages ended before these times. Earliest first. */
export const ageCutoffs = (rules: Terms[]): string[] =>
  [...new Set(rules.flatMap(({ filters }) => filters.older_than ?? []))].map(cutoffOf).sort();

export const isKnownToHoldSecret = sql`${session.hasSecret} = 1`;

/**
 * What the rules ask for. Their order plays no part: keep beats delete, and delete beats archive.
 * `shadow` is a `with` clause that stands in for the session table, to judge sessions not stored yet.
 */
export async function judge(db: Db, rules: Terms[], hasSecret: SQL, shadow: SQL = sql``): Promise<Verdicts> {
  const matching = (chosen: Terms[]) => anyOf(chosen.map((one) => matchRule(one, hasSecret)));
  const ofKind = (action: RuleAction) => rules.filter((one) => one.action === action);
  const query = async (where: SQL) =>
    new Set(await selectValues(db, sql<number>`id`, sql`(${shadow} select * from ${idsWhere(where)})`));

  // Most syncs end after this one query, so it asks as little as it can.
  const deleting = ofKind("delete");
  const matched = await query(
    sql`${matching(deleting)} or (${matching(ofKind("archive"))} and not ${isHidden})`,
  );
  const due =
    matched.size > 0 ? matched.difference(await query(isSpared(matching(ofKind("keep"))))) : matched;
  if (due.size === 0) return { archive: [], delete: [], resumable: new Set() };

  const doomed = due.intersection(await query(matching(deleting)));
  const lasting = await query(matching(deleting.filter((one) => !one.filters.older_than)));
  const inOrder = (ids: Set<number>) => [...ids].sort((a, b) => a - b);
  return {
    archive: inOrder(due.difference(doomed)),
    delete: inOrder(doomed),
    resumable: doomed.difference(lasting),
  };
}

/** What is archived now, a `delete --archived` rule would take at the next sync, unasked. So it goes now, with a preview. */
export async function withFollowUps(
  db: Db,
  due: Verdicts,
  rules: Terms[],
  hasSecret: SQL,
): Promise<Verdicts> {
  const followers = rules.filter(({ action, filters }) => action === "delete" && filters.archived);
  if (followers.length === 0 || due.archive.length === 0) return due;
  const onceArchived = followers.map((one) => ({ ...one, filters: { ...one.filters, archived: false } }));
  const next = await judge(
    db,
    [...rules.filter(({ action }) => action === "keep"), ...onceArchived],
    hasSecret,
  );
  // `--archived` judges the head of a tree, which a subagent's mark does not hide.
  const heads = await selectValues(
    db,
    session.id,
    sql`${session} where ${among(session.id, due.archive)} and ${isHead}`,
  );
  const going = new Set(next.delete).intersection(new Set(await subtreeOf(db, heads)));
  return {
    archive: due.archive.filter((id) => !going.has(id)),
    delete: [...going.union(new Set(due.delete))],
    resumable: due.resumable.union(next.resumable.intersection(going)),
  };
}

/** Kept, unarchived or lifted, with the ancestors that would take such a session with them. */
export function isSpared(isKept: SQL): SQL {
  // A later archive mark ends a release, but not the lift that the tombstone remembers.
  const spared = sql`with spared as materialized (select * from ${idsWhere(isKept)}
    union select ${session.id} from ${sessionRelease} join ${session} on ${sameIdentity(session, sessionRelease)}
      where ${isStandingRelease}
    union select ${session.id} from ${tombstone} join ${session} on ${sameIdentity(session, tombstone)} where ${tombstone.isLifted})`;
  return sql`${session.id} in (${spared}
    select * from ${withDescendants(sql`spared`)} union select * from ${withAncestors(sql`spared`)})`;
}
