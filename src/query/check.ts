// Verifies the database, the blocks, the search index and the lifecycle's invariants.
import { isUtf8 } from "node:buffer";
import { sql } from "drizzle-orm";
import { fileVersion, session } from "../../drizzle/schema.ts";
import { findBlocks, loadBlocks } from "../db/blocks.ts";
import { selectRows, selectValues } from "../db/bulk.ts";
import type { Archive, Db } from "../db/connection.ts";
import { postingsOf, storedIndexRows } from "../db/search-index.ts";
import { indexedRowIds } from "../db/search-shards.ts";
import { indexable, placeOf, Rank, rowIdOf, splitRowId } from "../db/search-text.ts";
import { columnsOf } from "../db/text-as-bytes.ts";
import { tailOf } from "../db/versions.ts";
import { messageOf } from "../errors.ts";
import { listSome } from "../lifecycle/ids.ts";
import { findRefused, storedSubagents } from "../lifecycle/inheritance.ts";

export interface CheckResult {
  ok: boolean;
  problems: string[];
}

/** Each query lists what breaks the rule that its key describes. */
const INVARIANTS: Record<string, string> = {
  "rows that point at a missing row, in": `select distinct "table" from pragma_foreign_key_check`,
  "deleted sessions that are still stored": `select s.id from session s
    join session_user_state u using (tool, source_session_id) where u.state = 'deleted'`,
  "deleted sessions without a tombstone": `select source_session_id from session_user_state u
    where state = 'deleted' and tool not glob '__*' and not exists
    (select 1 from tombstone t where t.tool = u.tool and t.source_session_id = u.source_session_id and not is_lifted)`,
  "skipped sources that point at a session":
    "select path from ingest_source where status = 'skipped_deleted' and session_id is not null",
  "sessions without a transcript":
    "select id from session where id not in (select session_id from file_version where kind = 'transcript')",
  "file versions with missing or surplus bytes": `select id from file_version v
    where size - base_size != (select total(size) from block where version_id = v.id)
      or base_size > ifnull((select size from file_version where id = v.base_id), 0)`,
  "blocks of no file version": "select id from block where version_id not in (select id from file_version)",
  "sessions whose message count is wrong": `select id from session s
    where message_count != (select total(b.message_count) from block b join file_version v on v.id = b.version_id
      where b.session_id = s.id and v.kind = 'transcript')`,
  "requests not counted exactly once": "select key from request group by key having count(credited_to) != 1",
  "sessions whose tokens are not the sum of their requests": `select id from session s
    where input_tokens + output_tokens != (select total(r.input_tokens + r.output_tokens) from request r where credited_to = s.id)`,
};

export async function checkArchive(archive: Archive): Promise<CheckResult> {
  const problems: string[] = [];
  const report = (what: string, found: (string | number)[]) =>
    found.length > 0 && problems.push(`${what}: ${listSome(found)}`);
  const steps: ((db: Db) => Promise<unknown>)[] = [
    async (db) => {
      const lines = await firstColumn(db, "select * from pragma_integrity_check(10)");
      report(
        "the database is damaged",
        lines.filter((line) => line !== "ok"),
      );
    },
    async (db) => report("columns with damaged text", await columnsWithBadText(db)),
    ...Object.entries(INVARIANTS).map(
      ([what, query]) =>
        async (db: Db) =>
          report(what, await firstColumn(db, query)),
    ),
    async (db) => {
      const refused = await findRefused(db, await storedSubagents(db));
      report(
        "stored children of deleted sessions",
        [...refused].map(({ id }) => id),
      );
    },
    (db) => checkContent(db, report),
  ];
  for (const step of steps)
    await archive.read(step).catch((error: unknown) => problems.push(messageOf(error)));
  return { ok: problems.length === 0, problems: [...new Set(problems)] };
}

const firstColumn = (db: Db, query: string) =>
  selectValues(db, sql<string>`found`, sql.raw(`(with result(found) as (${query}) select * from result)`));

/** SQLite checks the shape of its pages, not the bytes of the text in them. */
async function columnsWithBadText(db: Db): Promise<string[]> {
  const tables = await selectRows(
    db,
    { name: sql<string>`t.name`, columns: sql<string>`group_concat(c.name)` },
    sql`pragma_table_list t, pragma_table_info(t.name) c
      where t.schema = 'main' and t.type = 'table' and c.type = 'TEXT' collate nocase group by t.name`,
  );
  const damaged: string[] = [];
  for (const { name, columns } of tables) {
    for (const column of columns.split(",")) {
      const isBeyondAscii = `"${column}" glob '*[^ -~]*'`;
      const { rows } = await db.$client.execute(
        `select cast(ifnull(group_concat("${column}"), '') as blob) from "${name}" where ${isBeyondAscii}`,
      );
      if (!isUtf8(rows[0]?.[0] as ArrayBuffer)) damaged.push(`${name}.${column}`);
    }
  }
  return damaged;
}

async function checkContent(db: Db, report: (what: string, found: number[]) => void): Promise<void> {
  const broken = new Set<number>();
  const expected = new Set<number>();
  const expect = (rowId: number, body: string) => /[a-z0-9\u0080-\uffff]/i.test(body) && expected.add(rowId);
  for (const info of await findBlocks(db, sql`true`)) {
    // zstd verifies each block's checksum.
    const [stored] = await Array.fromAsync(loadBlocks(db, [info])).catch(() => []);
    if (stored?.bytes.length !== info.size) broken.add(info.sessionId);
    if (!stored || info.messageCount === 0) continue;
    const rows = storedIndexRows(stored);
    for (const [rowId, body] of postingsOf(info.sessionId, info.firstSeq, rows)) expect(rowId, body);
  }
  const withTails = await db
    .select(columnsOf(fileVersion))
    .from(fileVersion)
    .where(sql`${fileVersion.tail} is not null`);
  for (const version of withTails) {
    try {
      tailOf(version);
    } catch {
      broken.add(version.sessionId);
    }
  }
  const titles = await selectRows(db, { id: session.id, title: session.title }, sql`${session}`);
  for (const { id, title } of titles) expect(rowIdOf(id, placeOf(0, Rank.title)), indexable(title ?? ""));

  const indexed = new Set(await indexedRowIds(db));
  const sessionsOf = (rowIds: Set<number>) => [
    ...new Set([...rowIds].map((rowId) => splitRowId(rowId).sessionId)),
  ];
  report("sessions with a damaged block", [...broken]);
  report("sessions with text missing from the search index", sessionsOf(expected.difference(indexed)));
  report(
    "sessions with surplus terms in the search index",
    sessionsOf(indexed.difference(expected)).filter((id) => !broken.has(id)),
  );
}
