import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lock } from "../../src/db/lock.ts";
import { asHashes, exportedFiles, summariesOf } from "../support/contents.ts";
import { seeded } from "../support/core.ts";
import { claude, codex, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

/** About 30 MB, so that a sync commits several times and stores one file in several parts. */
function busyWorld() {
  const world = new World();
  const work = (count) =>
    Array.from({ length: count }, (_, at) => [
      claude.call(newId(), "Read", { file_path: `/srv/app/${at}.ts` }),
      claude.result(newId(), `walrus ${newId()} `.repeat(500)),
    ]).flat();
  world.claude("large", work(700));
  for (let at = 0; at < 30; at++) {
    const [root, thread, records] = [`root-${at}`, newId(), [...claude.spawn(`c${at}`, "a1"), ...work(10)]];
    world.claude(root, records);
    world.claude(`fork-${at}`, [...claude.forkOf(root, records.slice(0, 6)), ...work(2)]);
    world.subagent(root, "a1", work(5), { sidecar: { description: `Task ${at}` } });
    world.write(`${world.claudeDir}/-srv-app/${root}/tool-results/out.txt`, `narwhal ${at}`);
    world.claude(`summary-${at}`, [
      { type: "summary", summary: `Title ${at}`, leafUuid: records.at(-1).uuid },
    ]);
    world.codex(thread, [codex.header(thread), ...codex.turn("walrus")]);
  }
  return world;
}

const contentsOf = (world) => ({
  sessions: summariesOf(world),
  files: asHashes(exportedFiles(world)),
  hits: ["walrus", "narwhal", "title"].map(
    (word) => world.json("search", word, "--limit", 0, "--no-sync").length,
  ),
  tools: world.json("tool", "stats", "--no-sync"),
  check: world.json("db", "check").problems,
});

test("syncs that are killed at random moments end with the contents of an undisturbed one", async () => {
  const world = busyWorld();
  const started = performance.now();
  world.ok("sync");
  const duration = performance.now() - started;
  const expected = contentsOf(world);

  let kills = 0;
  const moments = fc.array(fc.noBias(fc.integer({ min: 2, max: 80 })), { minLength: 3, maxLength: 3 });
  for (const percentages of fc.sample(moments, seeded(2))) {
    rmSync(dirname(world.db), { recursive: true });
    for (const percentage of percentages) {
      const { child, done } = world.start(["sync"]);
      await Promise.race([done, setTimeout((duration * percentage) / 100)]);
      child.kill("SIGKILL");
      if ((await done).code === null) kills++;
    }
    world.ok("sync");
    expect(contentsOf(world)).toEqual(expected);
  }
  expect(kills).toBeGreaterThan(0);
});

test("two syncs, a server and a delete at once all succeed", async () => {
  const world = busyWorld();
  world.ok("sync", "--path", world.claude("doomed-session", claude.exchange("Remove me")));
  const server = world.start(["serve", "--port", 0]);
  try {
    const commands = [["sync"], ["sync"], ["delete", "doomed-session", "--yes"], ["ls"]];
    const results = await Promise.all(commands.map((args) => world.start(args).done));
    expect(results).toMatchObject(commands.map(() => ({ code: 0 })));
    expect(server.child.exitCode).toBeNull();
  } finally {
    server.child.kill();
    await server.done;
  }
  expect(world.sessions()).toHaveLength(121);
  expect(world.json("db", "check").problems).toEqual([]);
});

test("a reader does not wait for a sync that is running", async () => {
  const world = new World();
  world.claude("stored", claude.exchange("One"));
  world.ok("sync");
  world.claude("new", claude.exchange("Two"));
  const release = await lock(world.db);
  const result = world.run(["ls"]);
  release();
  expect(result).toMatchObject({
    code: 0,
    stdout: "1\tclaude_code\tOne\n",
    stderr: expect.stringContaining("Another sync"),
  });
});
