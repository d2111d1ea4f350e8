import { type SQL, sql } from "drizzle-orm";
import { rule, session, sessionRelease, tombstone } from "../../drizzle/schema.ts";
import { selectRows, selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import type { Rule, RuleAction } from "../shapes.ts";
import { anyOf, matchHeads } from "./filters.ts";
import { sameIdentity } from "./identity.ts";
import { idsWhere, withAncestors, withDescendants } from "./tree.ts";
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

export const isKnownToHoldSecret = sql`${session.hasSecret} = 1`;

/**
 * What the rules ask for. Their order plays no part: keep beats delete, and delete beats archive.
 * `shadow` is a `with` clause that stands in for the session table, to judge sessions not stored yet.
 */
export async function judge(db: Db, rules: Terms[], hasSecret: SQL, shadow: SQL = sql``): Promise<Verdicts> {
  const matching = (chosen: Terms[]) => anyOf(chosen.map((one) => matchRule(one, hasSecret)));
  const ofKind = (action: RuleAction) => rules.filter((one) => one.action === action);
  const query = (where: SQL) =>
    selectValues(db, sql<number>`id`, sql`(${shadow} select * from ${idsWhere(where)})`);

  // A later archive mark ends a release, but not the lift that the tombstone remembers.
  const released = sql`select ${session.id} from ${sessionRelease} join ${session} on ${sameIdentity(session, sessionRelease)}
    union select ${session.id} from ${tombstone} join ${session} on ${sameIdentity(session, tombstone)} where ${tombstone.isLifted}`;
  const spared = sql`(select * from ${idsWhere(matching(ofKind("keep")))} union ${released})`;
  // Taking an ancestor would take the spared session with it.
  const isFree = sql`${session.id} not in ${withDescendants(spared)} and ${session.id} not in ${withAncestors(spared)}`;

  const [deleting, archiving] = [ofKind("delete"), ofKind("archive")];
  const doomed = deleting.length > 0 ? await query(sql`${matching(deleting)} and ${isFree}`) : [];
  const hidden =
    archiving.length > 0 ? await query(sql`${matching(archiving)} and not ${isHidden} and ${isFree}`) : [];
  const lasting = new Set(
    doomed.length > 0 ? await query(matching(deleting.filter((one) => !one.filters.older_than))) : [],
  );
  const going = new Set(doomed);
  return {
    archive: hidden.filter((id) => !going.has(id)),
    delete: doomed,
    resumable: new Set(doomed.filter((id) => !lasting.has(id))),
  };
}
