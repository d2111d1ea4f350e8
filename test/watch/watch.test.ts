import { renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually, holdTransaction, startUntilReady, upgradeElsewhere } from "../server/serving.ts";
import { claude, codex, daysAgo, jsonl } from "../support/records.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { World } from "../support/world.ts";

/** Without sweeps, so that only the watcher can find a change. */
async function watch(world, flags = ["--interval-ms", "0", "--debounce-ms", "20"]) {
  const watcher = await startUntilReady(world, ["watch", ...flags]);
  await eventually(() => expect(watcher.events("sync")).not.toEqual([]));
  return watcher;
}

const stored = (world) =>
  world.sql("select source_session_id as id, message_count, title from session order by id");

const holds = (world, counts) =>
  eventually(async () =>
    expect(Object.fromEntries((await stored(world)).map((row) => [row.id, row.message_count]))).toEqual(
      counts,
    ),
  );

describe.each(Object.keys(RUNTIMES))("%s", (runtime) => {
  test("follows folders that appear, grow, move and are replaced", async () => {
    const world = new World({ runtime: RUNTIMES[runtime] });
    const watcher = await watch(world);
    const path = world.claude("one", claude.exchange("Hello"));
    await holds(world, { one: 2 });
    world.append(path, claude.exchange("More"));
    await holds(world, { one: 4 });

    const deep = world.codex("two", [codex.header("two"), codex.message("user", "Hello")]);
    await holds(world, { one: 4, two: 1 });
    const child = world.subagent("one", "a1", claude.exchange("Look"));
    await holds(world, { one: 4, two: 1, "agent-a1@one": 2 });
    world.append(child, claude.exchange("Look again"));
    world.append(deep, [codex.message("assistant", "Hi")]);
    const rest = { two: 2, "agent-a1@one": 4 };
    await holds(world, { one: 4, ...rest });

    const moved = join(world.claudeDir, "-srv-moved");
    renameSync(dirname(path), moved);
    await eventually(async () =>
      expect(await world.sql("select 1 from ingest_source where path like '%moved%'")).not.toEqual([]),
    );
    world.append(join(moved, "one.jsonl"), claude.exchange("Moved"));
    await holds(world, { one: 6, ...rest });

    rmSync(world.claudeDir, { recursive: true });
    const again = world.claude("three", claude.exchange("Hello"));
    await holds(world, { one: 6, three: 2, ...rest });
    world.append(again, claude.exchange("More"));
    await holds(world, { one: 6, three: 4, ...rest });

    world.write(join(world.codexDir, "session_index.jsonl"), [{ id: "two", thread_name: "A given name" }]);
    await eventually(async () => expect((await stored(world)).at(-1).title).toBe("A given name"));
    expect(await watcher.stop()).toMatchObject({ code: 0, stderr: "" });
    expect(watcher.events("error")).toEqual([]);
  });

  test("follows a project that is a link to a folder elsewhere", async () => {
    const world = new World({ runtime: RUNTIMES[runtime] });
    world.claude("one", claude.exchange("Hello"));
    const path = world.write(join(world.home, "elsewhere", "two.jsonl"), claude.exchange("Hello"));
    symlinkSync(dirname(path), join(world.claudeDir, "-linked"));
    symlinkSync(world.home, join(world.claudeDir, "-upward"));
    await watch(world);
    await holds(world, { one: 2, two: 2 });
    world.append(path, claude.exchange("More"));
    await holds(world, { one: 2, two: 4 });
  });

  test("does not take its own reading for a change", async () => {
    const world = new World({ runtime: RUNTIMES[runtime] });
    world.claude("one", claude.exchange("Hello"));
    const watcher = await watch(world, ["--interval-ms", "150", "--debounce-ms", "0"]);
    const sweeps = () => watcher.events("sync").filter(({ reason }) => reason === "sweep");
    await eventually(() => expect(sweeps().length).toBeGreaterThan(3));
    // A new folder watcher asks for one more sync, in case it missed something while it was set up.
    expect(watcher.events("sync").filter(({ reason }) => reason === "watch").length).toBeLessThanOrEqual(1);
  });
});

test("stores lines while a file is written without a pause", async () => {
  const world = new World();
  const path = world.claude("one", claude.exchange("Hello"));
  await watch(world, ["--interval-ms", "0"]);
  const writing = setInterval(() => world.append(path, [claude.user("More")]), 10);
  await eventually(async () => expect((await stored(world))[0].message_count).toBeGreaterThan(50)).finally(
    () => clearInterval(writing),
  );
});

test("with --no-fs-watch, sweeps find the changes", async () => {
  const world = new World();
  const watcher = await watch(world, ["--no-fs-watch", "--interval-ms", "100"]);
  world.claude("one", claude.exchange("Hello"));
  await holds(world, { one: 2 });
  await eventually(() => expect(watcher.events("sync").at(-1).reason).toBe("sweep"));
  expect(watcher.events("sync").map(({ reason }) => reason)).not.toContain("watch");
});

test("a sweep applies an age rule to a session that no file event touches, and says so", async () => {
  const world = new World();
  world.claude("ageing", claude.exchange("Zebra9Quartz", "Yes.", { timestamp: daysAgo(10) }));
  world.ok("rules", "add", "delete", "--older-than", "30d", "--yes");
  const reachesAgeSoon = new Date(Date.parse(daysAgo(30)) + 1500).toISOString();
  await world.sql("update session set ended_at = ?", [reachesAgeSoon]);
  const { child, output } = world.start(["watch", "--interval-ms", "100"]);
  onTestFinished(() => child.kill());
  await eventually(() => expect(output.stderr).toContain("Watching:"));
  await eventually(() => expect(output.stderr).toContain("Rules deleted 1 session."));
  expect(world.filesHolding("Zebra9Quartz")).toEqual([]);
  expect(output.stdout).toBe("");
});

test("warns of a broken line, and of an unreadable file only once", async () => {
  const world = new World();
  world.write(join(world.codexDir, "sessions", "rollout-broken.jsonl.zst"), "not zstd");
  const path = world.claude("one", claude.exchange("Hello"));
  const { child, output } = world.start(["watch", "--interval-ms", "50"]);
  onTestFinished(() => child.kill());
  await eventually(() => expect(output.stderr).toContain("rollout-broken"));
  world.append(path, jsonl(["{broken"]));
  await eventually(() => expect(output.stderr).toContain(`${path}:3`));
  expect(output.stderr.match(/warning/g)).toHaveLength(2);
});

test.each(["SIGINT", "SIGTERM"])("%s ends it cleanly, with a line for each event", async (signal) => {
  const world = new World();
  world.claude("one", claude.exchange("Hello"));
  const watcher = await watch(world);
  expect((await watcher.stop(signal)).code).toBe(0);
  expect([...new Set(watcher.events().map(({ type }) => type))]).toEqual([
    "ready",
    "sync_progress",
    "sync",
    "stopped",
  ]);
  expect(watcher.events("ready")[0].dirs).toContain(world.claudeDir);
  expect(watcher.events("sync")[0]).toMatchObject({
    reason: "startup",
    report: { ingested: 1 },
    status: { runs: 1 },
  });
});

test("stops while it waits for another process's sync", async () => {
  const world = new World();
  world.ok("sync");
  world.claude("one", claude.exchange("Hello"));
  await holdTransaction(`${world.db}-lock`, "write");
  const watcher = await startUntilReady(world, ["watch"]);
  expect(await watcher.stop()).toMatchObject({ code: 0, stderr: "" });
  expect(watcher.events().map(({ type }) => type)).toEqual(["ready", "stopped"]);
});

test("exits 1 when a newer release upgrades the archive", async () => {
  const world = new World();
  const watcher = await watch(world);
  await upgradeElsewhere(world);
  expect(await watcher.done).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("upgraded by a newer Decant"),
  });
});

test.each([["watch"], ["serve", "--port", "0"]])(
  "%s exits 1 when the archive is removed",
  async (...args) => {
    const world = new World();
    const running = await startUntilReady(world, args);
    await eventually(() => expect(running.events("sync")).not.toEqual([]));
    rmSync(dirname(world.db), { recursive: true });
    expect(await running.done).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("removed or replaced"),
    });
  },
);

test("refuses a delay that is no number or too long", () => {
  const world = new World();
  for (const flags of [
    ["--interval-ms", "soon"],
    ["--debounce-ms", "-1"],
    ["--interval-ms", "2147483648"],
  ])
    expect(world.run(["watch", ...flags]).code).toBe(2);
});
