// DECANT_TEST_KILLS sets how many deletions are killed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { addSession, tombstones } from "../support/lifecycle.ts";
import { claude, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

const KILLS = Number(process.env.DECANT_TEST_KILLS ?? 6);
const [DOOMED, SPARED] = [150, 150];
const DELETE = ["delete", "--project", "/srv/doomed", "--yes", "--no-sync"];

const sizeOf = (path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** Large enough for SQLite to write to its log before it commits. `restore` puts the archive back. */
function filledWorld() {
  const world = new World();
  for (let at = 0; at < DOOMED + SPARED; at++) {
    const [prompt, cwd] = at < DOOMED ? ["walrus", "/srv/doomed"] : ["other", "/srv/app"];
    const noise = createHash("shake256", { outputLength: 16 << 10 })
      .update(`${at}`)
      .digest("base64");
    world.claude(newId(), claude.exchange(prompt, "Done.", { cwd, noise }));
  }
  world.ok("sync");
  const [folder, saved] = [dirname(world.db), join(world.home, "saved")];
  cpSync(folder, saved, { recursive: true });
  const restore = () => {
    rmSync(folder, { recursive: true });
    cpSync(saved, folder, { recursive: true });
  };
  return { world, restore };
}

/** Runs the next command, and says whether the batch was deleted. */
function expectAllOrNothing(world) {
  const { sessions, tombstones } = world.json("db", "info", "--no-sync");
  const isDeleted = sessions === SPARED;
  expect([sessions, tombstones]).toEqual(isDeleted ? [SPARED, DOOMED] : [SPARED + DOOMED, 0]);
  expect(world.filesHolding("walrus").length === 0).toBe(isDeleted);
  world.ok("db", "check");
  return isDeleted;
}

test("a kill at any stage leaves all or nothing, and the next command finishes the erasure", {
  timeout: 0,
}, async () => {
  const { world, restore } = filledWorld();
  const log = `${world.db}-wal`;
  const stampOf = () => statSync(world.db, { bigint: true }).mtimeNs;
  const stages = {
    starting: () => true,
    "writing the log": () => sizeOf(log) > 0,
    "clearing the log": (before) => stampOf() !== before,
  };
  const outcomes = {};
  for (let round = 0; round < KILLS; round++) {
    restore();
    const [stage, isReached] = Object.entries(stages)[round % 3];
    const before = stampOf();
    const { child, done } = world.start(DELETE);
    while (!isReached(before) && child.exitCode === null) await new Promise(setImmediate);
    const delay =
      Math.floor(round / 3) * (stage === "starting" ? 3 : stage === "writing the log" ? 0.5 : 0.1);
    if (delay >= 1) await sleep(delay);
    child.kill("SIGKILL");
    const { code } = await done;
    const left = world.filesHolding("walrus").length > 0 ? "text left" : "no text left";
    const result = expectAllOrNothing(world) ? `deleted, ${left}` : "untouched";
    const outcome = `${stage}: ${code === null ? "killed" : "finished"}, ${result}`;
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  }
  if (process.env.DECANT_TEST_KILLS) console.table(outcomes);
  expect(Object.keys(outcomes).join()).toMatch(/untouched.*deleted/);
});

test("a disk that fills leaves all or nothing, and the exit code says which", () => {
  const { world, restore } = filledWorld();
  const outcomes = [64 << 10, 1 << 20, sizeOf(world.db) * 0.9].map((limit) => {
    restore();
    const line = `trap '' XFSZ; ulimit -f ${Math.floor(limit / 1024)}; exec "$@"`;
    const { status, stderr } = spawnSync("bash", ["-c", line, "bash", ...world.runtime, ...DELETE], {
      env: world.env,
      encoding: "utf8",
    });
    expect(stderr).toMatch(status === 4 ? /not yet erased/ : /^error: .*disk/);
    return [status, expectAllOrNothing(world)];
  });
  expect(outcomes).toEqual([
    [1, false],
    [1, false],
    [4, true],
  ]);
});

test("10,000 ids on stdin go in one transaction, or not at all", async () => {
  const world = new World();
  const ids = Array.from({ length: 10_000 }, () => addSession(world).id);
  const spared = addSession(world).id;
  world.ok("sync");
  const remove = (list) =>
    world.run(["delete", "-", "--yes", "--no-sync", "--json"], { input: list.join("\n") });
  expect(remove([...ids, "no-such-session"]).code).toBe(1);
  expect(tombstones(world)).toEqual([]);
  expect(JSON.parse(remove(ids).stdout)).toMatchObject({ sessions: { length: 10_000 }, erased: true });
  expect(world.sourceIds("--no-sync")).toEqual([spared]);
  expect(await world.sql("select count(distinct deleted_at) as moments from tombstone")).toEqual([
    { moments: 1 },
  ]);
});
