import { expect, test } from "vitest";
import { claude } from "../support/records.ts";
import { manyExchanges, smallHistory } from "./history.ts";
import { eventually, holdTransaction, serve } from "./serving.ts";

const SECRET = "Zebra9Quartz";

test("another process erases while the server has read the session and has listeners", async () => {
  const world = smallHistory();
  const server = await serve(world, { watches: true });
  await server.post("/api/sync", {});
  await server.follow();
  const path = `/api/sessions/${await server.idOf("beta")}`;
  await Promise.all([
    server.get(path),
    server.get("/api/secrets"),
    server.post("/api/search", { query: SECRET }),
  ]);
  expect(world.filesHolding(SECRET)).not.toEqual([]);
  expect(world.json("delete", "beta", "--yes").erased).toBe(true);
  expect(world.filesHolding(SECRET)).toEqual([]);
  expect(await server.refusal(path)).toBe("404 session_not_found");
  expect((await server.post("/api/search", { query: SECRET })).results).toEqual([]);
});

test("a client that stops reading does not hold up an erasure, and is cut off", async () => {
  const world = smallHistory();
  world.claude("long", manyExchanges(3000, `${SECRET} ${".".repeat(12_000)}`));
  const server = await serve(world);
  const stalled = await server.open(`/api/sessions/${await server.idOf("long")}`);
  expect(world.json("delete", "long", "beta", "--yes").erased).toBe(true);
  expect(world.filesHolding(SECRET)).toEqual([]);
  await expect(Array.fromAsync(stalled)).rejects.toThrow("aborted");
  expect(await server.ids()).toEqual(["alpha", "gamma"]);
  expect((await server.stop()).stderr).toBe("");
});

test("an erasure that another process's read holds up is reported, and finished later", async () => {
  const world = smallHistory();
  const server = await serve(world);
  const release = await holdTransaction(world.db, "read");
  const path = `/api/sessions/${await server.idOf("beta")}/state`;
  expect(await server.post(path, { state: "deleted" })).toMatchObject({ ok: true, erased: false });
  expect(world.filesHolding(SECRET)).not.toEqual([]);
  await release();
  await eventually(() => expect(world.filesHolding(SECRET)).toEqual([]));
});

test("reads are answered while a write waits for another process", async () => {
  const world = smallHistory();
  const server = await serve(world);
  const release = await holdTransaction(world.db, "write");
  const write = server.post("/api/sessions/batch", { action: "archive", selection: { all: true } });
  for (let round = 0; round < 10; round++) {
    expect(await server.ids()).toHaveLength(3);
    await server.post("/api/search", { query: "walrus" });
  }
  await release();
  await write;
  expect(await server.ids()).toEqual([]);
});

test("changes are made while a sync waits for another process's", async () => {
  const world = smallHistory();
  const server = await serve(world);
  const release = await holdTransaction(`${world.db}-lock`, "write");
  world.claude("delta", claude.exchange("Hello"));
  const sync = server.post("/api/sync", {});
  await eventually(async () => expect((await server.get("/api/sync-status")).in_progress).toBe(true));
  await server.post("/api/sessions/batch", { action: "delete", selection: { all: true } });
  await release();
  expect((await sync).ingested).toBe(1);
  expect(await server.ids()).toEqual(["delta"]);
});

test("50 clients at a time get no error during a sync and a batch delete", async () => {
  const world = smallHistory();
  const add = (name, prompt, cwd) => {
    for (let at = 0; at < 200; at++)
      world.claude(`${name}-${at}`, [...claude.exchange(prompt, "Yes.", { cwd }), ...manyExchanges(10)]);
  };
  add("old", SECRET, "/srv/client");
  const server = await serve(world);
  const kept = (await server.get("/api/sessions?tool=codex"))[0].id;
  add("new", "More walruses", "/srv/app");
  const reads = [
    ...[
      "sessions?include_total=true",
      "stats/summary",
      `sessions/${kept}`,
      "sessions/search-index",
      "storage",
    ].map((path) => () => server.get(`/api/${path}`)),
    () => server.post("/api/search", { query: "question" }),
  ];
  let isBusy = true;
  const clients = Array.from({ length: 50 }, async (_, client) => {
    for (let turn = client; isBusy; turn++) await reads[turn % reads.length]();
  });
  const changes = Promise.all([
    server.post("/api/sync", {}),
    server.post("/api/sessions/batch", { action: "delete", selection: { project: ["/srv/client"] } }),
  ]).finally(() => (isBusy = false));
  const [[report, outcome]] = await Promise.all([changes, ...clients]);
  expect([report.ingested, outcome.plan.sessions.length, outcome.erased]).toEqual([200, 201, true]);
  expect(world.filesHolding(SECRET)).toEqual([]);
  expect((await server.get("/api/stats/summary")).sessions).toBe(202);
  expect(await server.stop()).toMatchObject({ code: 0, stderr: "" });
});
