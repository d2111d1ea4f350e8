import { expect, test } from "vitest";
import { World } from "../support/world.ts";
import { smallHistory } from "./history.ts";
import { serve } from "./serving.ts";

const DELETE_ALL = ["/api/sessions/batch", { action: "delete", selection: { all: true } }];

test("every API route but health needs the token", async () => {
  const server = await serve(smallHistory());
  const { paths } = await server.get("/api/openapi.json");
  const others = {
    "/api/openapi.json": { get: {} },
    "/api/unknown": { get: {} },
    "/%61pi/sessions": { get: {} },
  };
  for (const [path, methods] of Object.entries({ ...paths, ...others })) {
    for (const method of Object.keys(methods)) {
      const body = method === "post" ? {} : undefined;
      const answer = await server.refusal(path.replace(/\{\w+\}/, "1"), body, { authorization: null });
      expect(answer, path).toBe(path === "/api/health" ? "200 undefined" : "401 unauthorized");
    }
  }
  const { token } = server;
  for (const authorization of [
    "Bearer",
    `Bearer ${token}x`,
    `Bearer ${token.slice(1)}`,
    `Basic ${token}`,
    token,
  ])
    expect(await server.refusal("/api/sessions", undefined, { authorization })).toBe("401 unauthorized");
  expect(await server.refusal(`/api/rules?token=${token}`, undefined, { authorization: null })).toBe(
    "401 unauthorized",
  );
});

test("the token is new at each start, unless DECANT_TOKEN sets it or --no-token drops it", async () => {
  const world = new World();
  const [first, second] = [await serve(world), await serve(world, { env: { DECANT_TOKEN: "" } })];
  expect(second.token).toMatch(/^[0-9a-f]{48}$/);
  expect(first.token).not.toBe(second.token);
  expect((await serve(world, { env: { DECANT_TOKEN: 'a&b#"c' } })).token).toBe('a&b#"c');
  const open = await serve(world, { flags: ["--no-token"] });
  expect([open.token, await open.get("/api/sessions")]).toEqual([null, []]);
  expect(open.output.stderr).toContain("every account on this machine");
  expect(world.run(["serve", "--port", "0"], { env: { DECANT_TOKEN: "two words" } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("DECANT_TOKEN"),
  });
});

test("a Host that is not loopback is refused, on pages too", async () => {
  const server = await serve(new World());
  for (const host of ["site.example", "localhost.site.example", "127.0.0.1.site.example:80", "0.0.0.0"]) {
    for (const path of ["/", "/api/health", "/api/sessions"])
      expect(await server.refusal(path, undefined, { host }), host).toBe("403 forbidden_host");
  }
  for (const host of ["localhost", "localhost:8123", "127.0.0.1:8123", "[::1]:8123"])
    expect(await server.get("/api/health", { headers: { host } })).toEqual({ ok: true });
});

test("a page from another site cannot write, even without a token", async () => {
  const server = await serve(smallHistory(), { flags: ["--no-token"] });
  const foreign = [
    { origin: "https://site.example" },
    { origin: "http://localhost.site.example" },
    { origin: "null" },
  ];
  for (const headers of [...foreign, { "sec-fetch-site": "cross-site" }])
    expect(await server.refusal(...DELETE_ALL, headers)).toBe("403 cross_origin_write");
  for (const type of [
    "text/plain",
    "text/plain; application/json",
    "application/x-www-form-urlencoded",
    null,
  ])
    expect(await server.refusal(...DELETE_ALL, { "content-type": type })).toBe("415 unsupported_media_type");
  const preflight = await server.send(DELETE_ALL[0], {
    method: "OPTIONS",
    headers: { origin: "http://localhost:8123" },
  });
  expect(preflight.headers["access-control-allow-origin"]).toBeUndefined();
  expect(await server.ids()).toHaveLength(3);

  const own = {
    origin: server.url.origin,
    "sec-fetch-site": "same-origin",
    "content-type": "application/json; charset=utf-8",
  };
  await server.get(DELETE_ALL[0], { method: "POST", body: DELETE_ALL[1], headers: own });
  expect(await server.ids()).toEqual([]);
});

test("a body must be a JSON object of at most 8 MiB", async () => {
  const server = await serve(new World());
  for (const body of ["{", ""]) expect(await server.refusal("/api/sync", body)).toBe("400 malformed_body");
  for (const body of ["[]", "null", "1"])
    expect(await server.refusal("/api/sync", body)).toBe("400 invalid_request");
  const largest = "{}".padEnd(8 << 20);
  await server.post("/api/sync", largest);
  for (const headers of [{}, { "transfer-encoding": "chunked" }])
    expect(await server.refusal("/api/sync", `${largest} `, headers)).toBe("413 payload_too_large");
});

test("an unknown route or a wrong method is not found", async () => {
  const server = await serve(smallHistory());
  for (const [path, body] of [["/api"], ["/api/unknown"], ["/api/sync"], ["/api/sessions", {}], ["/", {}]])
    expect(await server.refusal(path, body), path).toBe("404 not_found");
  expect((await server.send("/api/sessions/1", { method: "DELETE" })).status).toBe(404);
});

test("no answer may be cached, framed or sniffed", async () => {
  const server = await serve(smallHistory());
  const requests = [["/"], ["/api/sessions"], ["/api/sessions/1"], ["/api/events"], ["/api/unknown"]];
  for (const [path, headers] of [
    ...requests,
    ["/api/rules", { authorization: null }],
    ["/", { host: "site.example" }],
  ]) {
    const response = await server.open(path, { headers });
    response.destroy();
    expect(response.headers, path).toMatchObject({
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
      "content-security-policy": expect.stringMatching(
        /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'$/,
      ),
    });
  }
});

test("pages need no token, and a path outside the UI's files gets the page", async () => {
  const server = await serve(new World());
  const page = await server.send("/", { headers: { authorization: null } });
  expect(page).toMatchObject({ status: 200, headers: { "content-type": "text/html; charset=utf-8" } });
  for (const path of ["/sessions/12", "/../../package.json", "/..%2f..%2fpackage.json", "/%00"])
    expect(await server.get(path), path).toBe(page.body);
});
