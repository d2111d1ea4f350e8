import { spawn, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { openArchive, previewMigrations } from "../../src/db/open.ts";
import { checkArchive } from "../../src/query/check.ts";
import { copyOf, filledWorld, folderOf, laterRelease } from "../support/filled.ts";
import { hashesIn } from "../support/machines.ts";
import { claude, newId } from "../support/records.ts";
import { ROOT } from "../support/runtimes.ts";
import { World } from "../support/world.ts";

let filled: World;
let rebuild: string[];

beforeAll(async () => {
  filled = filledWorld({ isKept: true });
  // What drizzle-kit generates for a change that ALTER TABLE cannot make.
  const [table, ...indexes] = await filled.sql(
    "select sql from sqlite_schema where tbl_name = 'session' and sql is not null order by type desc",
  );
  rebuild = [
    "PRAGMA foreign_keys=OFF",
    table.sql.replace("`session`", "`__new_session`"),
    "INSERT INTO `__new_session` SELECT * FROM `session`",
    "DROP TABLE `session`",
    "ALTER TABLE `__new_session` RENAME TO `session`",
    "PRAGMA foreign_keys=ON",
    ...indexes.map(({ sql }) => sql),
  ];
});
afterAll(() => filled.remove());

const countTo = (rows) => `with recursive n(i) as (select 1 union all select i + 1 from n limit ${rows})`;
const backupOf = (world) => `${world.db}-before-upgrade`;

/** Every row of every table, but for the record of the upgrade itself. */
async function contentsOf(world) {
  const tables = await world.sql(`select name from sqlite_schema where type = 'table'
    and sql not like '%using fts5%' and name not in ('meta', '__drizzle_migrations') order by name`);
  const contents = {};
  for (const { name } of tables) {
    const rows = await world.sql(`select * from "${name}" order by 1, 2`);
    contents[name] = JSON.stringify(rows, (_, value) =>
      value instanceof ArrayBuffer ? Buffer.from(value).toString("hex") : value,
    );
  }
  return contents;
}

function upgrade(world, folder) {
  const child = spawn(process.execPath, [join(import.meta.dirname, "open-with.ts"), world.db, folder]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  return { child, done: new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output }))) };
}

async function expectWhole(world, migrationsFolder) {
  expect(await contentsOf(world)).toEqual(await contentsOf(filled));
  const archive = await openArchive(world.db, { migrationsFolder });
  expect(await checkArchive(archive).finally(() => archive.close())).toEqual({ ok: true, problems: [] });
}

test("a rebuilt table keeps its rows, its children and its id counter, and the backup goes", async () => {
  const world = copyOf(filled);
  const folder = laterRelease(world, rebuild);
  expect(await upgrade(world, folder).done).toEqual({ code: 0, stdout: "later", stderr: "" });
  expect(existsSync(backupOf(world))).toBe(false);
  await expectWhole(world, folder);
});

test.each([
  ["fails", "insert into no_such_table values (1)", /no such table/],
  ["would orphan rows", "delete from session", /would lose their parent/],
])("a migration that %s changes nothing", async (_, statement, reason) => {
  const world = copyOf(filled);
  const { code, stderr } = await upgrade(world, laterRelease(world, [...rebuild, statement])).done;
  expect([code, stderr]).toEqual([1, expect.stringMatching(reason)]);
  expect(stderr).toContain("It is unchanged");
  expect(existsSync(backupOf(world))).toBe(false);
  await expectWhole(world);
});

/** Kills an upgrade once it has rebuilt the table and spilled that into the WAL. */
async function killMidway(world) {
  const spill = `create table spill as ${countTo(3000)} select randomblob(4000) from n`;
  const endless = laterRelease(
    world,
    [...rebuild, spill, `${countTo(-1)} select count(*) from n`],
    "endless",
  );
  const { child, done } = upgrade(world, endless);
  await vi.waitUntil(() => statSync(`${world.db}-wal`, { throwIfNoEntry: false })?.size > 1e6, 60_000);
  child.kill("SIGKILL");
  await done;
  expect(statSync(backupOf(world)).mode & 0o777).toBe(0o600);
}

test("after kill -9 the earlier release still opens it, and the upgrade can be made again", async () => {
  const world = copyOf(filled);
  await killMidway(world);
  await expectWhole(world);
  const folder = laterRelease(world, rebuild);
  expect((await upgrade(world, folder).done).code).toBe(0);
  expect(existsSync(backupOf(world))).toBe(false);
  await expectWhole(world, folder);
});

test("the backup that a killed upgrade left goes with the next erasure", async () => {
  const world = copyOf(filled);
  await killMidway(world);
  expect(world.filesHolding("quokkaword")).toContain("archive.db-before-upgrade");
  world.ok("delete", "--contains", "quokkaword", "--yes");
  expect(world.filesHolding("quokkaword")).toEqual([]);
});

test("that backup is kept if the archive has been damaged since", async () => {
  const world = copyOf(filled);
  const [{ at }] = await filled.sql(
    "select (rootpage - 1) * page_size as at from sqlite_schema, pragma_page_size where name = 'block'",
  );
  const sound = readFileSync(world.db);
  copyFileSync(world.db, backupOf(world));
  writeFileSync(world.db, Buffer.from(sound).fill(0, at, at + 100));
  const { code, stderr } = await upgrade(world, laterRelease(world, rebuild)).done;
  expect([code, stderr]).toEqual([1, expect.stringContaining(`left a copy in ${backupOf(world)}`)]);
  expect(readFileSync(backupOf(world)).equals(sound)).toBe(true);
});

test("of six processes that race, one upgrades and all succeed", async () => {
  const world = copyOf(filled);
  const folder = laterRelease(world, [...rebuild, `${countTo(2e6)} select count(*) from n`]);
  const results = await Promise.all(Array.from({ length: 6 }, () => upgrade(world, folder).done));
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(Array(6).fill([0, ""]));
  expect(results.map(({ stdout }) => stdout).join("")).toBe("later");
  expect(existsSync(backupOf(world))).toBe(false);
  await expectWhole(world, folder);
});

test("six processes can create one archive at once", async () => {
  for (let round = 0; round < 3; round++) {
    const world = new World();
    world.claude(newId(), claude.exchange("hello"));
    const results = await Promise.all(Array.from({ length: 6 }, () => world.start(["sync"]).done));
    for (const { code, stderr } of results) expect(code, stderr).toBe(0);
    expect(world.sessions()).toHaveLength(1);
    expect(world.ok("db", "check")).toBe("ok\n");
  }
});

test("a running process notices an upgrade, and this release then leaves the archive alone", async () => {
  const world = copyOf(filled);
  const running = await openArchive(world.db);
  onTestFinished(() => running.close());
  expect((await upgrade(world, laterRelease(world, rebuild)).done).code).toBe(0);
  for (const use of ["read", "write"])
    await expect(running[use](async () => {})).rejects.toMatchObject({ code: "schema_too_new" });
  for (const args of [
    ["ls"],
    ["delete", "--all", "--yes"],
    ["db", "vacuum"],
    ["db", "migrate", "--dry-run"],
  ]) {
    const { code, stderr } = world.run(args);
    expect([code, stderr]).toEqual([1, expect.stringContaining("Install the newer release")]);
  }
  expect(await contentsOf(world)).toEqual(await contentsOf(filled));
});

test("a dry run creates and changes nothing, and names what the real run applies", async () => {
  const fresh = new World();
  const { migrations } = fresh.json("db", "migrate", "--dry-run");
  expect(migrations.length).toBeGreaterThan(0);
  expect(readdirSync(fresh.home)).toEqual([]);
  expect(fresh.json("db", "migrate")).toEqual({ dry_run: false, migrations });
  const created = hashesIn(folderOf(fresh));
  expect(fresh.json("db", "migrate", "--dry-run").migrations).toEqual([]);
  expect(hashesIn(folderOf(fresh))).toEqual(created);

  const world = copyOf(filled);
  const before = hashesIn(folderOf(world));
  expect(await previewMigrations(world.db, laterRelease(world, rebuild))).toEqual(["later"]);
  expect(hashesIn(folderOf(world))).toEqual(before);
});

test("drizzle-kit finds nothing pending", async () => {
  const world = copyOf(filled);
  const config = {
    dialect: "turso",
    out: join(ROOT, "migrations"),
    dbCredentials: { url: `file:${world.db}` },
  };
  const path = world.write(join(world.home, "drizzle.config.json"), JSON.stringify(config));
  const kit = join(ROOT, "node_modules", "drizzle-kit", "bin.cjs");
  const { status, stdout } = spawnSync(process.execPath, [kit, "migrate", "--config", path], {
    cwd: ROOT,
    encoding: "utf8",
  });
  expect([status, stdout]).toEqual([0, expect.stringContaining("successfully")]);
  const history = "select * from __drizzle_migrations";
  expect(await world.sql(history)).toEqual(await filled.sql(history));
  await expectWhole(world);
});
