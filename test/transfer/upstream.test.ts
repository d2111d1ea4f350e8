import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { hashesIn, idsIn } from "../support/machines.ts";
import { claude, codex, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

const SPAWN = "__decant_internal_claude_spawn__";
const [EARLIER, LATER] = ["2026-03-11 08:00:00", "2026-03-12 08:00:00"];

const TABLES = `
  create table session (id integer primary key, tool text not null, source_session_id text not null,
    source_path text, raw_meta text, spawn_tool_use_id text, unique (tool, source_session_id));
  create table ingest_source (path text primary key, tool text, session_id integer, status text, last_ingested_at text);
  create table session_user_state (tool text not null, source_session_id text not null, state text not null,
    updated_at text not null, primary key (tool, source_session_id));`;

/** Upstream's database as a running server has it: the tables in the file, and every row in the WAL. */
async function upstreamOf(world) {
  const live = join(world.home, "live", "decant.db");
  mkdirSync(dirname(live));
  const client = createClient({ url: pathToFileURL(live).href, concurrency: 1 });
  onTestFinished(() => client.close());
  await client.executeMultiple(`${TABLES} pragma journal_mode = wal;`);
  const insert = (table, ...args) =>
    client.execute(`insert into ${table} values (${args.map(() => "?")})`, args);
  const mark = (tool, id, state, at = EARLIER) => insert("session_user_state", tool, id, state, at);
  const source = (tool, path, status, at = EARLIER) => insert("ingest_source", path, tool, null, status, at);
  const stored = (tool, id, path, root = null, call = null) =>
    insert("session", null, tool, id, path, JSON.stringify({ sessionId: root }), call);
  return {
    ...{ live, client, mark, source, stored },
    async deleted(tool, id, path) {
      await mark(tool, id, "deleted");
      await source(tool, path, "skipped_deleted");
    },
    copy() {
      const folder = join(world.home, "up stream #?%20");
      cpSync(dirname(live), folder, { recursive: true });
      return join(folder, "decant.db");
    },
  };
}

const hidden = (world) => idsIn(world.sessions().filter((one) => one.is_user_archived));

test.each(["with its WAL", "without its -shm", "checkpointed"])(
  "reads it %s, and changes nothing",
  async (how) => {
    const [world, gone, shelved, absent] = [new World(), newId(), newId(), newId()];
    const upstream = await upstreamOf(world);
    await upstream.deleted("claude_code", gone, world.claude(gone, claude.exchange("quokkaword")));
    await upstream.stored("claude_code", shelved, world.claude(shelved, claude.exchange("shelved")));
    await upstream.mark("claude_code", shelved, "archived");
    await upstream.mark("codex", absent, "deleted");
    if (how === "checkpointed") await upstream.client.execute("pragma wal_checkpoint(truncate)");
    const path = upstream.copy();
    if (how !== "with its WAL") rmSync(`${path}-shm`);
    if (how === "checkpointed") rmSync(`${path}-wal`);
    const [before, temporary] = [hashesIn(dirname(path)), join(world.home, "tmp")];
    mkdirSync(temporary);

    expect(world.run(["state", "import", path, "--yes"], { env: { TMPDIR: temporary } }).code).toBe(0);
    expect(hashesIn(dirname(path))).toEqual(before);
    // Bun unpacks the native library there.
    expect(readdirSync(temporary).filter((name) => !name.endsWith(".node"))).toEqual([]);
    world.codex(absent, [codex.header(absent), ...codex.turn("late")]);
    expect([world.sourceIds(), hidden(world)]).toEqual([[shelved], [shelved]]);
    expect(world.filesHolding("quokkaword")).toEqual([]);
    expect(world.json("tombstones", "ls")[0].deleted_at).toBe("2026-03-11T08:00:00.000Z");
    expect(world.run(["state", "import", path]).stderr).toBe("Nothing new to import.\n");

    world.ok("tombstones", "lift", gone);
    world.ok("state", "import", path, "--yes");
    expect(world.sourceIds()).toContain(gone);
  },
);

test("a subagent's mark goes to the file that was marked, not to its namesake", async () => {
  const [world, one, two] = [new World(), newId(), newId()];
  const upstream = await upstreamOf(world);
  const child = (root, agent) => world.subagent(root, agent, claude.exchange(`${agent} of ${root}`));
  await upstream.deleted("claude_code", "agent-x", child(one, "x"));
  await upstream.source("claude_code", child(two, "x"), "skipped_deleted", LATER);
  await upstream.source("claude_code", child(one, "y"), "ok");
  await upstream.stored("claude_code", "agent-y", child(two, "y"));
  await upstream.mark("claude_code", "agent-y", "archived");
  await upstream.deleted(
    "claude_code",
    "agent-z",
    join("/elsewhere", "-p", two, "subagents", "agent-z.jsonl"),
  );
  child(two, "z");
  await upstream.mark("claude_code", "agent-unknown", "deleted");

  expect(world.run(["state", "import", upstream.live, "--yes"]).stderr).toMatch(
    /left out 1 mark.*agent-unknown/,
  );
  expect(world.sourceIds()).toEqual([`agent-x@${two}`, `agent-y@${one}`, `agent-y@${two}`].sort());
  expect(hidden(world)).toEqual([`agent-y@${two}`]);
  child(one, "unknown");
  world.ok("state", "import", upstream.live, "--yes");
  expect(world.sourceIds()).toHaveLength(3);
});

test("spawn tombstones stop a late child, spare a live one, travel on, and go with a lift", async () => {
  const [world, root] = [new World(), newId()];
  const upstream = await upstreamOf(world);
  const child = (agent, toolUseId) =>
    world.subagent(root, agent, claude.exchange(agent), { sidecar: { toolUseId } });
  await upstream.deleted("claude_code", "agent-middle", child("middle", "call1"));
  await upstream.stored("claude_code", "agent-live", child("live", "call3"), root, "call3");
  for (const call of ["call2", "call3"]) await upstream.mark(SPAWN, JSON.stringify([root, call]), "deleted");
  await upstream.mark(SPAWN, '["other","call9"]', "deleted");
  world.ok("state", "import", upstream.live, "--yes");
  expect(JSON.parse(world.ok("state", "export"))).toMatchObject({
    tombstones: [{ spawn_ids: [JSON.stringify([root, "call2"])] }],
    spawn_ids: ['["other","call9"]'],
  });

  child("late", "call2");
  expect(world.sourceIds()).toEqual([`agent-live@${root}`]);
  world.ok("tombstones", "lift", `agent-middle@${root}`, `agent-late@${root}`);
  expect(world.sourceIds()).toHaveLength(3);
});

test.each(["deleted", "deleted, and its file gone", "deleted, and its parent skipped later", "archived"])(
  "a Codex fork filed under its parent's id is %s: the parent stays whole",
  async (how) => {
    const [world, parent, fork] = [new World(), newId(), newId()];
    const upstream = await upstreamOf(world);
    const history = [codex.header(parent), ...codex.turn("shared")];
    const parentPath = world.codex(parent, history);
    const forkPath = world.codex(fork, [
      codex.header(fork),
      ...history,
      ...codex.turn("own", "x", { number: 2 }),
    ]);
    await upstream.source("codex", parentPath, how.endsWith("later") ? "skipped_deleted" : "ok", LATER);
    if (how === "archived") {
      await upstream.stored("codex", parent, forkPath);
      await upstream.mark("codex", parent, "archived");
    } else await upstream.deleted("codex", parent, forkPath);
    if (how.endsWith("gone")) rmSync(forkPath);

    const { changes } = world.json("state", "import", upstream.live, "--yes");
    expect(idsIn([...changes.deleted, ...changes.archived])).toEqual([fork]);
    expect(idsIn(world.json("ls"))).toEqual([parent]);
    expect(world.ok("export", parent, "--as", "jsonl")).toBe(readFileSync(parentPath, "utf8"));
  },
);

test("a rollout without a header is known by the id in its name", async () => {
  const [world, id] = [new World(), newId()];
  const upstream = await upstreamOf(world);
  await upstream.deleted(
    "codex",
    `rollout-2026-03-10T12-00-00-${id}`,
    world.codex(id, codex.turn("headless")),
  );
  expect(idsIn(world.json("state", "import", upstream.live, "--yes").changes.deleted)).toEqual([id]);
  expect(world.sourceIds()).toEqual([]);
});

test("other databases are refused with the reason", async () => {
  const world = new World();
  const upstream = await upstreamOf(world);
  const refusal = (path) => world.run(["state", "import", path, "--yes"]);
  const saying = (text) => ({ code: 1, stderr: expect.stringMatching(text) });
  world.ok("sync");
  expect(refusal(world.db)).toMatchObject(saying(/it is a Decant archive/));
  await upstream.mark("codex", "x", "deleted", "yesterday");
  expect(refusal(upstream.live)).toMatchObject(saying(/updated_at: expected a time/));
  await upstream.client.execute("drop table session_user_state");
  expect(refusal(upstream.live)).toMatchObject(saying(/had no marks/));
  const cut = upstream.copy();
  rmSync(`${cut}-wal`);
  truncateSync(cut, 5000);
  expect(refusal(cut)).toMatchObject(saying(/^error: cannot import .*malformed/));
});
