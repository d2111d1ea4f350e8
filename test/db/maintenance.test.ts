import { randomBytes } from "node:crypto";
import { chmodSync, copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../src/db/connection.ts";
import { lock } from "../../src/db/lock.ts";
import { openArchive } from "../../src/db/open.ts";
import { readInfo } from "../../src/query/info.ts";
import { copyOf, filledWorld, folderOf } from "../support/filled.ts";
import { claude, newId } from "../support/records.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { World } from "../support/world.ts";

let filled: World;
beforeAll(() => {
  filled = filledWorld({ isKept: true });
});
afterAll(() => filled.remove());

const modeOf = (path) => statSync(path).mode & 0o777;
const bulky = (bytes) => claude.exchange(randomBytes(bytes).toString("base64"));

async function hold(world, mode, statement) {
  const client = connect(world.db, 1000);
  const transaction = await client.transaction(mode);
  await transaction.execute(statement);
  onTestFinished(() => client.close());
  return transaction;
}

test("reading and backing up need no lock that a writer or a sync holds", async () => {
  const world = copyOf(filled);
  await hold(world, "write", "delete from session");
  onTestFinished(await lock(world.db));
  expect(world.sourceIds()).toEqual(filled.sourceIds());
  for (const args of [
    ["db", "migrate"],
    ["db", "check"],
    ["state", "export"],
    ["db", "backup", "copy.db"],
  ])
    world.ok(...args);
  expect(world.sourceIds("--db", "copy.db")).toEqual(filled.sourceIds());
});

test("every file is 0600 in 0700 folders, whatever the umask, and an empty file is taken over", () => {
  const before = process.umask(0);
  onTestFinished(() => void process.umask(before));
  const world = new World();
  world.claude(newId(), claude.exchange("hello"));
  const touched = world.write(join(world.home, "touched.db"), "");
  chmodSync(touched, 0o644);
  world.ok("sync");
  world.ok("sync", "--db", touched);
  world.ok("db", "backup", join(folderOf(world), "a", "b.db"));
  const names = readdirSync(folderOf(world), { recursive: true }).filter((name) => name !== "a");
  expect(new Set([touched, ...names.map((name) => join(folderOf(world), name))].map(modeOf))).toEqual(
    new Set([0o600]),
  );
  expect([folderOf(world), join(folderOf(world), "a")].map(modeOf)).toEqual([0o700, 0o700]);
});

test.each(Object.keys(RUNTIMES))(
  "under %s, paths with spaces, #, ? and a percent sign are taken as they are",
  (runtime) => {
    const world = new World({ runtime: RUNTIMES[runtime] });
    world.claude(newId(), claude.exchange("hello"));
    const [archive, backup] = ["a b#c?d=e%20é.db", "file:x'y?mode=ro%.db"].map((name) =>
      join(world.home, "#? %41", name),
    );
    world.ok("sync", "--db", archive);
    expect(world.json("db", "migrate", "--dry-run", "--db", archive).migrations).toEqual([]);
    world.ok("db", "backup", backup, "--db", archive);
    expect(world.json("db", "info", "--db", backup)).toMatchObject({ path: backup, sessions: 1 });
    const strays = readdirSync(dirname(archive)).filter((name) => !/\.db(-wal|-shm|-lock)?$/.test(name));
    expect([strays, readdirSync(world.home).filter((name) => name.startsWith("#"))]).toEqual([
      [],
      ["#? %41"],
    ]);
  },
);

test("a backup is one file that restores the archive with its marks, tombstones and rules", () => {
  const world = new World();
  const path = join(world.home, "backups", "copy.db");
  expect(filled.json("db", "backup", path)).toEqual({ path, size_bytes: statSync(path).size });
  expect(readdirSync(dirname(path))).toEqual(["copy.db"]);
  copyFileSync(path, world.write(world.db, ""));
  expect(world.sessions()).toEqual(filled.sessions());
  expect(world.ok("state", "export")).toBe(filled.ok("state", "export"));
});

test("a backup replaces no file, and takes no name that a database uses", () => {
  const world = copyOf(filled);
  const others = ["taken.db", "busy.db.partial", "stale.db-wal"].map((name) =>
    world.write(join(world.home, name), "mine"),
  );
  const refusals = {
    "taken.db": /already exists/,
    "busy.db": /another backup is running, or was interrupted/,
    "stale.db": /would damage the backup/,
    [`${world.db}-journal`]: /the archive itself uses/,
    "": /name is empty/,
  };
  for (const [target, message] of Object.entries(refusals))
    expect(world.run(["db", "backup", target])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  expect(others.map((path) => readFileSync(path, "utf8"))).toEqual(["mine", "mine", "mine"]);
});

test("a backup that finds no room names its own file, and leaves nothing", () => {
  const world = copyOf(filled);
  world.runtime = ["sh", "-c", `trap '' XFSZ; ulimit -f 128; exec "$0" "$@"`, ...RUNTIMES.binary];
  const { code, stderr } = world.run(["db", "backup", join("small", "copy.db")]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/cannot copy the archive to \S+copy\.db/)]);
  expect(readdirSync(join(world.home, "small"))).toEqual([]);
});

test("backups made during a sync are each sound", async () => {
  const world = new World();
  world.ok("sync");
  for (let n = 0; n < 40; n++) world.claude(newId(), claude.exchange(`word${n} `.repeat(120_000)));
  let isDone = false;
  const syncing = world.start(["sync"]).done.finally(() => (isDone = true));
  await vi.waitUntil(() => isDone || statSync(`${world.db}-wal`, { throwIfNoEntry: false })?.size > 0, {
    timeout: 60_000,
    interval: 2,
  });
  const copies = [];
  do {
    copies.push(`copy-${copies.length}.db`);
    expect((await world.start(["db", "backup", copies.at(-1)]).done).code).toBe(0);
  } while (!isDone && copies.length < 3);
  expect((await syncing).code).toBe(0);
  for (const copy of copies) expect(world.ok("db", "check", "--db", copy)).toBe("ok\n");
  world.ok("sync", "--db", copies[0]);
  expect(world.sourceIds("--db", copies[0], "--no-sync")).toEqual(world.sourceIds());
});

function withFreeSpace() {
  const [world, large] = [copyOf(filled), newId()];
  world.claude(large, bulky(1_000_000));
  world.ok("delete", large, "--yes");
  return world;
}

test("vacuum gives the free space back while another process has the archive open", async () => {
  const world = withFreeSpace();
  const other = await openArchive(world.db);
  onTestFinished(() => other.close());
  const before = await readInfo(other);
  expect(before.freelist_bytes).toBeGreaterThan(900_000);
  const { freed_bytes, size_bytes } = world.json("db", "vacuum");
  expect(freed_bytes).toBeGreaterThanOrEqual(before.freelist_bytes);
  expect(await readInfo(other)).toEqual({ ...before, size_bytes, freelist_bytes: 0 });
  expect(world.ok("db", "check")).toBe("ok\n");
});

test("vacuum says so when a reader keeps the space in use", async () => {
  const world = withFreeSpace();
  const reading = await hold(world, "read", "select count(*) from session");
  expect(world.run(["db", "vacuum"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Another process"),
  });
  reading.close();
  expect(world.json("db", "vacuum").freed_bytes).toBeGreaterThan(900_000);
});

test("costs are worked out again when the prices have changed", async () => {
  const world = copyOf(filled);
  const totals = world.json("stats", "--include-archived");
  expect(totals.estimated_cost_usd).toBeGreaterThan(0);
  for (const table of ["request", "session"]) await world.sql(`update ${table} set cost = 99`);
  expect(world.json("stats", "--include-archived")).not.toEqual(totals);
  await world.sql("update meta set value = 'older' where name = 'price_version'");
  expect(world.json("stats", "--include-archived")).toEqual(totals);
  expect(world.sessions()).toEqual(filled.sessions());
});

test("db info has upstream's lines in a pipe, and counts the text with --full", () => {
  expect(filled.ok("db", "info")).toMatch(
    /^path: {7}\S+\nsize_bytes: \d+\nschema: {5}v\d+\nsessions: {3}4\n/,
  );
  expect(filled.json("db", "info", "--full").text_bytes).toBeGreaterThan(0);
});

test.each([[["check"]], [["backup", "copy.db"]]])(
  "db %j does not pass on an archive that is not there",
  (command) => {
    const world = new World();
    expect(world.run(["db", ...command])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`there is no archive at ${world.db}`),
    });
    expect(readdirSync(world.home)).toEqual([]);
  },
);
