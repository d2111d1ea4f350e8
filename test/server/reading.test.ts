import { expect, test } from "vitest";
import { generator } from "../secrets/credentials.ts";
import { claude } from "../support/records.ts";
import { World } from "../support/world.ts";
import { CHILD, manyExchanges, smallHistory } from "./history.ts";
import { serve } from "./serving.ts";

test("each reading route gives what its command prints", async () => {
  const world = smallHistory();
  world.claude("leak", claude.exchange(`use ghp_${generator("api")(36)} to push`));
  const server = await serve(world);
  const id = await server.idOf("alpha");
  const pairs = {
    "/api/sessions": "ls",
    [`/api/sessions/${id}`]: `show ${id}`,
    "/api/stats/summary": "stats",
    "/api/stats/summary?tool=codex": "stats --tool codex",
    "/api/stats/by-dimension?dim=day": "stats --by day",
    "/api/stats/by-dimension?dim=model&project=/srv/app": "stats --by model --project /srv/app",
    "/api/projects": "project ls",
    "/api/files": "files",
    "/api/files?group=ext&op=read": "files --group ext --op read",
    "/api/tools/usage": "tool stats",
    "/api/tools/usage?limit=1": "tool stats --limit 1",
    "/api/tools/usage?errors_only=true": "tool stats --errors-only",
    "/api/tools/mcp-usage": "mcp stats",
    "/api/secrets": "secrets",
    "/api/sessions?has_secret=true": "ls --has-secret",
  };
  for (const [path, command] of Object.entries(pairs)) {
    const body = await server.get(path);
    expect(body, path).not.toEqual([]);
    expect(body, path).toEqual(world.json(...command.split(" ")));
  }
});

test("the list takes every filter", async () => {
  const server = await serve(smallHistory());
  expect(await server.ids("tool=codex")).toEqual(["gamma"]);
  expect(await server.ids("model=claude-sonnet-4-5")).toEqual(["alpha", "beta"]);
  expect(await server.ids("project=/srv/client")).toEqual(["beta"]);
  expect(await server.ids("project=/srv/client&project=/srv/app")).toEqual(["alpha", "beta", "gamma"]);
  expect(await server.ids("from=2026-03-11&to=2026-03-11")).toEqual(["beta"]);
  expect(await server.ids("older_than=100y")).toEqual([]);
  expect(await server.ids("include_subagents=true&to=2026-03-10")).toEqual([CHILD, "alpha"]);
  const [alpha] = await server.get("/api/sessions?with_subagents=true&to=2026-03-10");
  expect(alpha.subagents).toMatchObject([{ source_session_id: CHILD }]);
});

test("the list is paged and counted, and its ids come without a limit", async () => {
  const world = new World();
  for (let at = 0; at < 105; at++) world.claude(`session-${at}`, claude.exchange(`Task ${at}`));
  const server = await serve(world);
  const ids = await server.get("/api/sessions/ids");
  const page = async (query) => (await server.get(`/api/sessions?${query}`)).map(({ id }) => id);
  expect(ids).toHaveLength(105);
  expect(await page("")).toEqual(ids.slice(0, 50));
  expect(await page("limit=1000")).toEqual(ids.slice(0, 100));
  expect(await page("limit=3&offset=103")).toEqual(ids.slice(103));
  const total = async (query) => (await server.send(`/api/sessions?${query}`)).headers["x-total-count"];
  for (const query of ["limit=1", "offset=100", "offset=200"])
    expect(await total(`include_total=true&${query}`)).toBe("105");
  expect(await total("include_total=true&tool=codex")).toBe("0");
  expect(await total("")).toBeUndefined();
});

test("an invalid filter is refused on every route that takes filters", async () => {
  const server = await serve(smallHistory());
  const routes = ["sessions?", "sessions/ids?", "stats/summary?", "stats/by-dimension?dim=day&", "projects?"];
  const queries = [
    "from=2026-02-30",
    "to=soon",
    "tool=vim",
    "tool=codex&tool=claude_code",
    "project=",
    "older_than=3",
  ];
  for (const route of [...routes, "files?", "tools/usage?", "tools/mcp-usage?", "secrets?"]) {
    for (const query of [...queries, "archived=yes", "projcet=/srv", "contains=walrus"])
      expect(await server.refusal(`/api/${route}${query}`), route + query).toBe("400 invalid_request");
  }
  for (const query of ["limit=0", "limit=-1", "limit=1.5", "offset=x", `offset=${"9".repeat(30)}`])
    expect(await server.refusal(`/api/sessions?${query}`), query).toBe("400 invalid_request");
  for (const query of ["", "dim=week"]) {
    expect(await server.send(`/api/stats/by-dimension?${query}`)).toMatchObject({
      status: 400,
      body: { code: "unknown_dimension", allowed: ["tool", "model", "project", "day"] },
    });
  }
});

test("a long session comes whole or in pages", async () => {
  const world = new World();
  world.claude("long", manyExchanges(601));
  const server = await serve(world);
  const whole = await server.get("/api/sessions/1");
  expect(whole.messages.map(({ seq }) => seq)).toEqual([...Array(1202).keys()]);
  expect(await server.get("/api/sessions/1?message_offset=9")).toEqual(whole);
  expect(await server.get("/api/sessions/1?message_limit=700&message_offset=499")).toMatchObject({
    messages: whole.messages.slice(499, 1199),
    message_limit: 700,
    message_offset: 499,
    has_more_messages: true,
  });
  expect(await server.get("/api/sessions/1?message_limit=5&message_offset=1202")).toMatchObject({
    messages: [],
    has_more_messages: false,
  });
});

test("an id that is bad or unknown is named as such", async () => {
  const world = new World();
  const server = await serve(world);
  for (const id of ["0", "-1", "1.5", "1e3", "abc", "9".repeat(30)]) {
    expect(await server.refusal(`/api/sessions/${id}`)).toBe("400 invalid_session_id");
    expect(await server.refusal(`/api/sessions/${id}/state`, { state: "deleted" })).toBe(
      "400 invalid_session_id",
    );
  }
  const missing = (archive_empty) => ({ status: 404, body: { code: "session_not_found", archive_empty } });
  expect(await server.send("/api/sessions/7")).toMatchObject(missing(true));
  world.claude("one", claude.exchange("Hello"));
  await server.post("/api/sync", {});
  expect(await server.send("/api/sessions/7")).toMatchObject(missing(false));
  expect(
    await server.send("/api/sessions/7/state", { method: "POST", body: { state: "deleted" } }),
  ).toMatchObject(missing(false));
});

test("search marks its matches, and takes filters and pages", async () => {
  const server = await serve(smallHistory());
  const search = (body) => server.post("/api/search", body);
  const toolsOf = async (body) => [...new Set((await search(body)).results.map(({ tool }) => tool))].sort();
  const found = await search({ query: "walrus", tool: null, project: null, from: null, to: null });
  expect(found).toMatchObject({ total: found.results.length, total_is_capped: false });
  expect(found.results[0].snippet).toContain("\uE000walrus\uE001");
  expect(await toolsOf({ query: "walrus" })).toEqual(["claude_code", "codex"]);
  expect(await toolsOf({ query: "walrus", tool: "codex" })).toEqual(["codex"]);
  expect(await toolsOf({ query: "walrus", contains: "flaky", project: "/srv/app" })).toEqual(["claude_code"]);
  expect(await toolsOf({ query: "=>" })).toEqual(["claude_code"]);
  expect(await toolsOf({ query: "narwhal" })).toEqual([]);
  expect(await toolsOf({ query: "narwhal", include_subagents: true })).toEqual(["claude_code"]);
  expect(await search({ query: "walrus", limit: 1, offset: 1, include_total: false })).toMatchObject({
    results: [found.results[1]],
    total: null,
  });

  for (const body of [{}, { query: " " }, { query: null }])
    expect(await server.refusal("/api/search", body)).toBe("400 query_required");
  for (const wrong of [
    { query: 1 },
    { limit: 0 },
    { limit: 101 },
    { offset: -1 },
    { from: "soon" },
    { tools: "x" },
  ])
    expect(await server.refusal("/api/search", { query: "walrus", ...wrong })).toBe("400 invalid_request");
});

test("storage names the largest sessions and projects, archived ones too", async () => {
  const world = smallHistory();
  world.claude("huge", claude.exchange("x".repeat(50_000), "Done.", { cwd: "/srv/huge" }));
  const server = await serve(world);
  world.ok("archive", "huge");
  const { largest_sessions, largest_projects, ...info } = await server.get("/api/storage");
  expect(info).toMatchObject({ path: world.db, sessions: 5 });
  expect(largest_sessions.slice(0, 2)).toMatchObject([
    { source_session_id: "huge" },
    { source_session_id: "alpha" },
  ]);
  expect(largest_projects.map(({ path }) => path)).toEqual(["/srv/huge", "/srv/app", "/srv/client"]);
});

test("the OpenAPI document lists every route, and its references resolve", async () => {
  const server = await serve(smallHistory());
  const document = await server.get("/api/openapi.json");
  const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method} ${path.slice("/api/".length)}`),
  );
  expect(routes.sort().join(", ")).toBe(
    "get events, get files, get health, get metadata/sync-status, get projects, get rules, get secrets, " +
      "get sessions, get sessions/ids, get sessions/search-index, get sessions/{id}, get stats/by-dimension, " +
      "get stats/summary, get storage, get sync-status, get tombstones, get tools/mcp-usage, get tools/usage, " +
      "post rules, post rules/{rule}/remove, post search, post sessions/batch, post sessions/{id}/state, " +
      "post storage/vacuum, post sync, post tombstones/lift",
  );
  const { schemas } = document.components;
  const references = [...JSON.stringify(document).matchAll(/#\/components\/schemas\/(\w+)/g)].map(
    ([, name]) => name,
  );
  expect([...new Set(references)].sort()).toEqual(Object.keys(schemas).sort());
  const [summary] = await server.get("/api/sessions");
  expect(schemas.Summary.required.sort()).toEqual(Object.keys(summary).sort());
  expect(document.paths["/api/sessions"].get.parameters.map(({ name }) => name)).toContain("older_than");
});
