import { expect, test } from "vitest";
import { claude } from "../support/records.ts";
import { World } from "../support/world.ts";
import { CHILD, manyExchanges, smallHistory } from "./history.ts";
import { serve } from "./serving.ts";

const namesIn = (plan) => plan.sessions.map((session) => session.source_session_id).sort();

test("an archived session is hidden everywhere but from a read by id, until it is restored", async () => {
  const server = await serve(smallHistory());
  const [id, child] = [await server.idOf("alpha"), await server.idOf(CHILD)];
  const setState = (id, state) => server.post(`/api/sessions/${id}/state`, { state });
  expect(await setState(id, "archived")).toEqual({
    ...{ ok: true, id, state: "archived" },
    ...{ user_state: "archived", is_user_archived: true },
  });
  expect(await server.ids("include_subagents=true")).toEqual(["beta", "gamma"]);
  expect(await server.ids("archived=true")).toEqual(["alpha"]);
  expect(await server.ids("include_archived=true")).toEqual(["alpha", "beta", "gamma"]);
  expect((await server.get("/api/stats/summary")).sessions).toBe(2);
  expect((await server.get("/api/stats/summary?include_archived=true")).sessions).toBe(3);
  expect(await server.get("/api/sessions/search-index?include_archived=true")).toMatchObject([
    { title: "Feed the walrus", tool: "codex" },
    { project: "/srv/client" },
  ]);
  expect((await server.post("/api/search", { query: "flaky", include_archived: true })).results).toEqual([]);
  expect((await server.get(`/api/sessions/${id}`)).summary.user_state).toBe("archived");
  expect(await setState(child, "visible")).toMatchObject({ user_state: null, is_user_archived: true });
  expect(await setState(id, "visible")).toMatchObject({ user_state: null, is_user_archived: false });
  expect(await server.ids()).toEqual(["alpha", "beta", "gamma"]);
});

test("an unknown state is refused with the known ones", async () => {
  const server = await serve(smallHistory());
  for (const body of [{}, { state: "gone" }, { state: 1 }]) {
    const { status, body: error } = await server.send("/api/sessions/1/state", { method: "POST", body });
    expect([status, error.code, error.allowed.sort()]).toEqual([
      400,
      "invalid_request",
      ["archived", "deleted", "visible"],
    ]);
  }
  expect(await server.refusal("/api/sessions/1/state", { state: "deleted", dry_run: true })).toBe(
    "400 invalid_request",
  );
  expect(await server.ids()).toHaveLength(3);
});

test("a deleted session stays deleted until its tombstone is lifted", async () => {
  const server = await serve(smallHistory());
  const id = await server.idOf("alpha");
  expect(await server.post(`/api/sessions/${id}/state`, { state: "deleted" })).toEqual({
    ...{ ok: true, id, state: "deleted", erased: true },
  });
  await server.post("/api/sync", {});
  expect(await server.refusal(`/api/sessions/${id}`)).toBe("404 session_not_found");
  expect(namesIn({ sessions: await server.get("/api/tombstones") })).toEqual([CHILD, "alpha"]);
  expect(await server.refusal("/api/tombstones/lift", { source_ids: ["beta"] })).toBe("404 not_found");
  expect(namesIn(await server.post("/api/tombstones/lift", { source_ids: ["alpha"] }))).toEqual([
    CHILD,
    "alpha",
  ]);
  await server.post("/api/sync", {});
  expect(await server.ids("include_subagents=true")).toEqual([CHILD, "alpha", "beta", "gamma"]);
});

test("a batch acts on what its dry run showed, and on nothing that arrived since", async () => {
  const world = smallHistory();
  const server = await serve(world);
  const batch = (action, selection, dry_run) =>
    server.post("/api/sessions/batch", { action, selection, dry_run });
  const { plan, dry_run } = await batch("delete", { project: ["/srv/app"] }, true);
  expect([dry_run, namesIn(plan)]).toEqual([true, [CHILD, "alpha", "gamma"]]);
  world.claude("late", claude.exchange("One more thing"));
  await server.post("/api/sync", {});
  expect(await server.ids()).toEqual(["alpha", "beta", "gamma", "late"]);
  expect(await batch("delete", { ids: plan.selected, ignore_missing: true })).toMatchObject({
    ...{ dry_run: false, plan, erased: true },
  });
  expect(await server.ids()).toEqual(["beta", "late"]);

  await batch("archive", { contains: "Zebra9Quartz" });
  expect(await server.ids()).toEqual(["late"]);
  await batch("unarchive", { ids: ["beta"] });
  expect(await server.ids()).toEqual(["beta", "late"]);
});

test("a batch that could select more than was meant changes nothing", async () => {
  const server = await serve(smallHistory());
  const refusal = (selection, rest) =>
    server.refusal("/api/sessions/batch", { action: "delete", selection, ...rest });
  const selections = [{}, { project: "" }, { project: [] }, { all: false }, { all: "true" }, { ids: [""] }];
  for (const selection of [
    ...selections,
    { all: true, projects: "/x" },
    { all: true, tool: null },
    undefined,
  ])
    expect(await refusal(selection), JSON.stringify(selection)).toBe("400 invalid_request");
  for (const rest of [{ dryRun: true }, { dry_run: "true" }, { action: "purge" }])
    expect(await refusal({ all: true }, rest)).toBe("400 invalid_request");
  expect(await refusal({ ids: [1, 999] })).toBe("404 session_not_found");
  expect(
    (await server.post("/api/sessions/batch", { action: "delete", selection: { ids: [] } })).plan.sessions,
  ).toEqual([]);
  expect(await server.ids("include_subagents=true")).toHaveLength(4);
});

test("a rule is previewed, applied to what was confirmed, and then at every sync", async () => {
  const world = smallHistory();
  const server = await serve(world);
  const terms = { action: "delete", filters: { project: ["/srv/client"] } };
  const { preview } = await server.post("/api/rules", { ...terms, dry_run: true });
  expect(namesIn(preview.delete)).toEqual(["beta"]);
  expect(await server.get("/api/rules")).toEqual([]);

  const { rule, applied } = await server.post("/api/rules", {
    ...terms,
    confirmed: { archive: [], delete: [] },
  });
  expect(namesIn(applied.delete)).toEqual([]);
  expect(await server.get("/api/rules")).toEqual([{ ...rule, ...terms }]);
  world.claude("new", claude.exchange("Confidential", "Yes.", { cwd: "/srv/client" }));
  expect(await server.post("/api/sync", {})).toMatchObject({
    excluded: 1,
    deleted_by_rule: preview.delete.selected,
  });
  expect(await server.ids()).toEqual(["alpha", "gamma"]);
});

test("removing a keep rule previews what would go", async () => {
  const server = await serve(smallHistory());
  const { rule } = await server.post("/api/rules", { action: "keep", filters: { tool: "codex" } });
  await server.post("/api/rules", { action: "archive", filters: { all: true } });
  expect(await server.ids()).toEqual(["gamma"]);
  const path = `/api/rules/${rule.id}/remove`;
  expect(namesIn((await server.post(path, { dry_run: true })).preview.archive)).toEqual(["gamma"]);
  expect(await server.ids()).toEqual(["gamma"]);
  expect(await server.post(path, {})).toMatchObject({ dry_run: false, rule, erased: true });
  expect(await server.ids()).toEqual([]);
  expect(await server.refusal(path, {})).toBe("404 not_found");
  for (const filters of [{}, { contains: "secret" }, { older_than: "old" }, { all: true, ids: [1] }])
    expect(await server.refusal("/api/rules", { action: "delete", filters })).toBe("400 invalid_request");
});

test("a vacuum gives back what a deletion freed", async () => {
  const world = smallHistory();
  world.claude("long", manyExchanges(2000));
  const server = await serve(world);
  const { freelist_bytes } = await server.post("/api/sessions/batch", {
    action: "delete",
    selection: { ids: ["long"] },
  });
  expect(freelist_bytes).toBeGreaterThan(0);
  expect((await server.post("/api/storage/vacuum", {})).freed_bytes).toBeGreaterThanOrEqual(freelist_bytes);
  expect((await server.get("/api/storage")).freelist_bytes).toBe(0);
});

test("a number in a batch is a local id, never the name of a transcript", async () => {
  const world = new World();
  world.claude("9000", claude.exchange("Named like an id"));
  world.ok("sync");
  const server = await serve(world);
  const planOf = async (ids) =>
    (
      await server.post("/api/sessions/batch", {
        action: "delete",
        selection: { ids, ignore_missing: true },
        dry_run: true,
      })
    ).plan;
  expect(namesIn(await planOf([9000]))).toEqual([]);
  expect(namesIn(await planOf(["9000"]))).toEqual(["9000"]);
});

test("a plan for removing a text does not repeat it in a title", async () => {
  const world = new World();
  world.claude("leak", claude.exchange("log in with hunter2 please"));
  world.ok("sync");
  const server = await serve(world);
  for (const dry_run of [true, false]) {
    const { plan } = await server.post("/api/sessions/batch", {
      action: "delete",
      selection: { contains: "hunter2" },
      dry_run,
    });
    expect(plan.sessions.map(({ title }) => title)).toEqual(["log in with ******** please"]);
  }
});

test("a request that may mean less than it would do is refused", async () => {
  const server = await serve(smallHistory());
  const batch = (selection) => ({ action: "delete", selection });
  for (const [path, body] of [
    ["/api/sessions/batch?dry_run=true", batch({ all: true })],
    ["/api/sessions/1/state?dry_run=true", { state: "deleted" }],
    ["/api/sessions/batch", batch({ project: "/srv", archived: false })],
    ["/api/rules", { action: "delete", filters: { project: "/srv", has_secret: false } }],
    ["/api/storage/vacuum", { dry_run: true }],
  ]) {
    expect(await server.send(path, { method: "POST", body }), path).toMatchObject({ status: 400 });
  }
  expect(await server.ids()).toEqual(["alpha", "beta", "gamma"]);
});

test("a selection takes a thousand project folders, and no more", async () => {
  const server = await serve(smallHistory());
  const project = ["/srv/client", ...Array.from({ length: 999 }, (_, at) => `/srv/café-${at}`)];
  const request = { action: "delete", selection: { project }, dry_run: true };
  expect((await server.post("/api/sessions/batch", request)).plan.sessions).toHaveLength(1);
  project.push("/one/more");
  expect(await server.send("/api/sessions/batch", { method: "POST", body: request })).toMatchObject({
    status: 400,
  });
});
