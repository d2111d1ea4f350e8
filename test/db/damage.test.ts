import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect } from "../../src/db/connection.ts";
import { copyOf, filledWorld, folderOf } from "../support/filled.ts";
import { hashesIn } from "../support/machines.ts";
import { claude, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

let filled: World;
beforeAll(() => {
  filled = filledWorld({ isKept: true });
});
afterAll(() => filled.remove());

const COMMANDS = [["sync"], ["delete", "--all", "--yes"], ["db", "vacuum"], ["db", "migrate", "--dry-run"]];

function expectRefusal(world, message, commands = COMMANDS) {
  world.claude(newId(), claude.exchange("new"));
  for (const args of commands) {
    const { code, stderr } = world.run(args);
    expect([code, stderr], args.join(" ")).toEqual([1, expect.stringMatching(message)]);
    expect(stderr).toMatch(/^error: [^\n]*\n$/);
  }
}

function edited(edit) {
  const world = copyOf(filled);
  const bytes = edit(readFileSync(world.db));
  writeFileSync(world.db, bytes);
  return { world, isUntouched: () => readFileSync(world.db).equals(bytes) };
}

const pageSizeOf = (bytes) => bytes.readUInt16BE(16);

describe("a file that is not ours", () => {
  test("another program's database keeps its WAL", async () => {
    const world = new World();
    mkdirSync(folderOf(world));
    await world.sql("pragma journal_mode = wal");
    await world.sql("create table session_user_state (tool text)");
    const before = hashesIn(folderOf(world));
    expectRefusal(world, /not a Decant archive.*state import/);
    expect(hashesIn(folderOf(world))).toEqual(before);
  });

  test("a text file stays as it is", () => {
    const world = new World();
    world.write(world.db, "notes\n");
    const before = hashesIn(folderOf(world));
    expectRefusal(world, /not a Decant archive/);
    expect(hashesIn(folderOf(world))).toEqual(before);
  });

  test("a folder stays empty", () => {
    const world = new World();
    mkdirSync(world.db, { recursive: true });
    expectRefusal(world, /not a Decant archive/);
    expect(readdirSync(folderOf(world), { recursive: true })).toEqual(["archive.db"]);
  });
});

test.each([
  "alter table session add column mine text",
  "create index mine on session (title)",
  "drop table rule",
  "drop table meta",
  "update __drizzle_migrations set hash = 'other'",
  "delete from __drizzle_migrations",
])("an archive is refused after: %s", async (statement) => {
  const world = copyOf(filled);
  await world.sql(statement);
  expectRefusal(world, /changed by something other than Decant/, COMMANDS.slice(0, 2));
  expect(await world.sql("select count(*) from session")).toEqual(
    await filled.sql("select count(*) from session"),
  );
});

describe("damage", () => {
  test.each([
    ["cut in half", (bytes) => bytes.subarray(0, bytes.length / 2)],
    ["cut in its header", (bytes) => bytes.subarray(0, 50)],
    ["without its magic", (bytes) => bytes.fill(0, 0, 16)],
    ["with a bad page size", (bytes) => bytes.fill(7, 16, 18)],
    ["zeroed after the header", (bytes) => bytes.fill(0, 100)],
    ["zeroed after the first page", (bytes) => bytes.fill(0, pageSizeOf(bytes))],
    ["with an emptied list of tables", (bytes) => bytes.fill(0x0d, 100, 101).fill(0, 101, 105)],
  ])("an archive %s is refused and not written to", (_, edit) => {
    const { world, isUntouched } = edited(edit);
    expectRefusal(world, /damaged/);
    expect(isUntouched()).toBe(true);
  });

  test("a WAL that has lost its archive is kept", () => {
    const world = new World();
    world.write(`${world.db}-wal`, "the last changes");
    expectRefusal(world, /-wal holds changes/, [["sync"]]);
    expect(readdirSync(folderOf(world))).toEqual(["archive.db-wal"]);
  });

  test("a corrupt block fails its own session, which can still be deleted", async () => {
    const world = copyOf(filled);
    const [{ id }] = await world.sql("select id from session where tool = 'codex'");
    await world.sql(
      "update block set data = cast(substr(data, 1, 60) || 'xx' || substr(data, 63) as blob) where session_id = ?",
      [id],
    );
    expectRefusal(world, /damaged.*does not decompress/, [
      ["show", id],
      ["export", id, "--as", "jsonl"],
    ]);
    expect(world.run(["db", "check"])).toMatchObject({
      code: 1,
      stdout: `sessions with a damaged block: ${id}\n`,
    });
    expect(world.ok("search", "quokkaword")).toContain("quokkaword");
    world.ok("delete", id, "--yes");
    expect(world.ok("db", "check")).toBe("ok\n");
  });

  test.each([
    ["session", "first_prompt"],
    ["session", "project_path"],
    ["file_version", "layout_path"],
    ["block", "reader_state"],
    ["block", "message_offsets"],
    ["tombstone", "deleted_at"],
    ["rule", "filters"],
  ])("text that is not UTF-8 in %s.%s crashes nothing, and is found", async (table, column) => {
    const world = copyOf(filled);
    await world.sql(`update ${table} set ${column} = cast(${column} || x'ff' as text)`);
    const readings = [["ls"], ["show", 1], ["search", "quokkaword"], ["state", "export"]];
    for (const args of [
      ...readings,
      ["export", "--all", "--as", "jsonl", "--out", join(world.home, "out")],
    ]) {
      const { code, stderr } = world.run(args);
      if (code !== 0) expect([code, stderr], args.join(" ")).toEqual([1, expect.stringMatching(/damaged/)]);
    }
    const { code, stdout } = world.run(["db", "check"]);
    expect([code, stdout]).toEqual([1, expect.stringContaining(`damaged text: ${table}.${column}`)]);
  });
});

describe("db check", () => {
  const problemsOf = (world) => {
    const { code, stdout } = world.run(["db", "check", "--json"]);
    expect(code).toBe(1);
    return JSON.parse(stdout).problems.join("\n");
  };
  const mark = (where) =>
    `insert or replace into session_user_state select tool, source_session_id, 'deleted', '' from session where ${where}`;

  test("passes a sound archive", () => {
    expect(filled.json("db", "check")).toEqual({ ok: true, problems: [] });
  });

  test.each([
    ["deleted sessions that are still stored", mark("is_subagent")],
    ["stored children of deleted sessions", mark("id in (select parent_session_id from session)")],
    ["deleted sessions without a tombstone", "delete from tombstone"],
    ["skipped sources that point at a session", "update ingest_source set status = 'skipped_deleted'"],
    ["sessions without a transcript", "update file_version set kind = 'side'"],
    [
      "file versions with missing or surplus bytes",
      "delete from block where id = (select min(id) from block)",
    ],
    ["blocks of no file version", "update block set version_id = 999"],
    ["sessions whose message count is wrong", "update session set message_count = 77"],
    ["requests not counted exactly once", "update request set credited_to = null"],
    ["sessions whose tokens are not the sum", "update session set input_tokens = 1"],
    [
      "sessions with a damaged block",
      "update file_version set tail = x'0102030405060708' where tail is not null",
    ],
    ["text missing from the search index", "insert into INDEX (INDEX) values ('delete-all')"],
    ["surplus terms in the search index", "insert into INDEX (rowid, body) values (1 << 45, 'stray')"],
  ])("finds %s", async (problem, statement) => {
    const world = copyOf(filled);
    const [{ name }] = await world.sql(
      "select name from sqlite_schema where sql like '%using fts5%' order by rowid",
    );
    await world.sql(statement.replaceAll("INDEX", name));
    expect(problemsOf(world)).toContain(problem);
  });

  test("finds rows whose parent is gone", async () => {
    const world = copyOf(filled);
    const client = connect(world.db, 1000);
    await client.executeMultiple("pragma foreign_keys = off; update tool_call set session_id = 999");
    client.close();
    expect(problemsOf(world)).toContain("rows that point at a missing row, in: tool_call");
  });

  test("finds a zeroed page that no command has needed yet", async () => {
    const [{ rootpage }] = await filled.sql("select rootpage from sqlite_schema where name = 'file_ref'");
    const { world, isUntouched } = edited((bytes) =>
      bytes.fill(0, (rootpage - 1) * pageSizeOf(bytes), rootpage * pageSizeOf(bytes)),
    );
    expect(problemsOf(world)).toContain("is damaged");
    expectRefusal(world, /damaged/, [
      ["db", "vacuum"],
      ["db", "backup", join(folderOf(world), "copy.db")],
    ]);
    expect(readdirSync(folderOf(world)).filter((name) => name.startsWith("copy"))).toEqual([]);
    expect(isUntouched()).toBe(true);
  });
});
