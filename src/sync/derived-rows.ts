import { sql } from "drizzle-orm";
import { fileRef, recordKey, request, toolCall } from "../../drizzle/schema.ts";
import { among, insertRows, overwrite, selectValues } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { addPostings, type Posting, postingsOf } from "../db/search-index.ts";
import { settleTitles } from "../db/titles.ts";
import { creditSharedRequests, sharedRequestKeys, sumUsage } from "../db/usage.ts";
import { addHints, type Hint } from "./hints.ts";
import type { Digest } from "./parts.ts";

const sizeOf = (row: string) =>
  ["input", "output", "cache_read", "cache_write"].map((kind) => `${row}.${kind}_tokens`).join(" + ");
const { input, output, cacheRead, cacheWrite, cacheWrite1h, reasoning, cost, isFast, at } = request;
const KEEP_LARGEST = `${overwrite(input, output, cacheRead, cacheWrite, cacheWrite1h, reasoning, cost, isFast, at)}
  where ${sizeOf("excluded")} > ${sizeOf("request")}`;

// A call and its result can arrive in different blocks.
const FIRST_KNOWN = ["name", "called_at", "answered_at", "result_seq", "spawn_name", "spill_name"];
const MERGE_CALL = `do update set is_error = is_error or excluded.is_error, is_spawn = is_spawn or excluded.is_spawn,
  ${FIRST_KNOWN.map((column) => `${column} = coalesce(${column}, excluded.${column})`).join(", ")}`;

/** Gathers what blocks add to the derived tables and the index, so that each takes one statement. */
export class DerivedRows {
  readonly #keys: Record<number, string[]> = {};
  readonly #requests: (typeof request.$inferInsert)[] = [];
  readonly #calls: (typeof toolCall.$inferInsert)[] = [];
  readonly #fileRefs: (typeof fileRef.$inferInsert)[] = [];
  readonly #hints: Hint[] = [];
  readonly #postings: Posting[] = [];

  add(sessionId: number, firstSeq: number, digest: Digest): void {
    this.#keys[sessionId] = digest.keys.concat(this.#keys[sessionId] ?? []);
    for (const { id, ...usage } of digest.requests)
      this.#requests.push({ ...usage, key: id, sessionId, creditedTo: sessionId });
    for (const call of digest.calls) {
      this.#calls.push({
        ...call,
        sessionId,
        resultSeq: call.resultSeq === null ? null : firstSeq + call.resultSeq,
      });
    }
    for (const ref of digest.fileRefs) this.#fileRefs.push({ ...ref, sessionId });
    for (const hint of digest.hints) this.#hints.push({ ...hint, holderId: sessionId });
    for (const posting of postingsOf(sessionId, firstSeq, digest.indexRows)) this.#postings.push(posting);
  }

  /** `touched` are the sessions whose rows were just saved. */
  async save(db: Db, touched: number[]): Promise<void> {
    await db.run(sql`insert into ${recordKey} (session_id, key)
      select owner.key, one.value from json_each(${JSON.stringify(this.#keys)}) owner, json_each(owner.value) one
      where true on conflict do nothing`);
    await insertRows(db, toolCall, this.#calls, MERGE_CALL);
    await insertRows(db, fileRef, this.#fileRefs, "do nothing");
    await this.#saveRequests(db, touched);
    const hinted = await addHints(db, this.#hints);
    await addPostings(db, this.#postings.concat(await settleTitles(db, [...touched, ...hinted])));
  }

  async #saveRequests(db: Db, touched: number[]): Promise<void> {
    await insertRows(db, request, this.#requests, KEEP_LARGEST);
    const added = among(
      request.key,
      this.#requests.map(({ key }) => key),
    );
    const repeated = await selectValues(
      db,
      request.key,
      sql`${request} where ${added} group by 1 having count(*) > 1`,
    );
    // Which session is the original depends on when each ended, so earlier ties are judged again.
    const sharing = await creditSharedRequests(db, [...repeated, ...(await sharedRequestKeys(db, touched))]);
    await sumUsage(db, new Set([...sharing, ...this.#requests.map(({ sessionId }) => sessionId)]));
  }
}
