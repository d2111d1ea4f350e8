import { sql } from "drizzle-orm";
import { request, session } from "../../drizzle/schema.ts";
import { among, selectValues, valuesOf } from "./bulk.ts";
import type { Db } from "./connection.ts";

/**
 * Credits each shared request once: the largest usage that any copy reports, to the session most
 * likely to be the original. Nothing in the order depends on when a file arrived.
 * Returns the sessions that hold those requests.
 */
export async function creditSharedRequests(db: Db, keys: string[]): Promise<number[]> {
  if (keys.length === 0) return [];
  await db.run(sql`
    update request set credited_to = iif(ranked.size_order = 1, ranked.original, null), is_shared = ranked.holders > 1
    from (
      select r.id, count(*) over (partition by r.key) as holders,
        row_number() over (partition by r.key order by
          r.input_tokens + r.output_tokens + r.cache_read_tokens + r.cache_write_tokens desc, r.at, s.source_session_id
        ) as size_order,
        first_value(s.id) over (partition by r.key order by
          r.is_copy, s.is_subagent, s.started_at nulls last, s.ended_at, s.message_count, s.source_session_id
        ) as original
      from request r join session s on s.id = r.session_id
      where r.key in ${valuesOf(keys)}
    ) as ranked where ranked.id = request.id`);
  return selectValues(
    db,
    sql<number>`distinct ${request.sessionId}`,
    sql`${request} where ${among(request.key, keys)}`,
  );
}

export function sharedRequestKeys(db: Db, sessionIds: Iterable<number>): Promise<string[]> {
  const isShared = sql`${among(request.sessionId, sessionIds)} and ${request.isShared} = 1`;
  return selectValues(db, request.key, sql`${request} where ${isShared}`);
}

/** Works out each session's tokens, cost and model from its requests. */
export async function sumUsage(db: Db, sessionIds: Iterable<number>): Promise<void> {
  await db.run(sql`
    update session set
      (input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cache_write_1h_tokens, reasoning_tokens,
        cost, unpriced_requests) = (
        select total(r.input_tokens), total(r.output_tokens), total(r.cache_read_tokens), total(r.cache_write_tokens),
          total(r.cache_write_1h_tokens), total(r.reasoning_tokens),
          iif(count(*) > 0 and count(r.cost) = 0, null, total(r.cost)), count(*) - count(r.cost)
        from request r where r.credited_to = session.id),
      model = coalesce((
        select r.model from request r where r.session_id = session.id and r.model is not null
        group by r.model order by count(*) desc, r.model limit 1), model)
    where ${among(session.id, sessionIds)}`);
}
