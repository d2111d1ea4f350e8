import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { chooseOpener } from "../../src/server/opener.ts";
import { claude } from "../support/records.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { World } from "../support/world.ts";
import { smallHistory } from "./history.ts";
import { eventually, serve, upgradeElsewhere } from "./serving.ts";

test.each(Object.keys(RUNTIMES))("%s: serves, watches, erases and stops", async (runtime) => {
  const world = smallHistory({ runtime: RUNTIMES[runtime] });
  const server = await serve(world, { watches: true });
  const frames = await server.follow();
  await eventually(async () => expect(await server.ids()).toEqual(["alpha", "beta", "gamma"]));
  world.claude("delta", claude.exchange("Count the otters"));
  await eventually(async () =>
    expect((await server.post("/api/search", { query: "otters" })).results).not.toEqual([]),
  );

  const page = await server.get("/");
  expect(page).toMatch(/^<!doctype html>/i);
  for (const [, path, ending] of page.matchAll(/"(\/[^"]+\.(js|css))"/g))
    expect((await server.send(path)).headers["content-type"]).toContain(
      ending === "js" ? "javascript" : "text/css",
    );

  const path = `/api/sessions/${await server.idOf("beta")}`;
  expect(JSON.stringify(await server.get(path))).toContain("Zebra9Quartz");
  expect(await server.post(`${path}/state`, { state: "deleted" })).toMatchObject({ erased: true });
  expect(world.filesHolding("Zebra9Quartz")).toEqual([]);
  expect(await server.stop("SIGINT")).toMatchObject({ code: 0, stderr: "" });
  await eventually(() => expect(frames.at(-1).type).toBe("stopped"));
});

test("prints its address alone on stdout, and listens on loopback", async () => {
  const { child, output } = new World().start(["serve", "--port", "0"]);
  onTestFinished(() => child.kill());
  await eventually(() => expect(output.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=\w+\n$/));
  expect(await (await fetch(new URL("/api/health", output.stdout))).json()).toEqual({ ok: true });
});

test("refuses any other address before it touches the archive", () => {
  const world = new World();
  for (const host of ["0.0.0.0", "::", "127.example"]) {
    expect(world.run(["serve", "--port", "0", "--host", host])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("ssh -L"),
    });
  }
  expect(world.run(["serve", "--port", "65536"]).code).toBe(2);
  expect(existsSync(world.db)).toBe(false);
});

test("exits 1 when the port is taken", async () => {
  const world = new World();
  const { url } = await serve(world);
  expect(world.run(["serve", "--port", url.port])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("the port is in use"),
  });
});

test("with --no-sync it stores nothing until it is asked to", async () => {
  const world = new World();
  const server = await serve(world, { flags: ["--interval-ms", "10", "--debounce-ms", "0"] });
  const frames = await server.follow();
  world.claude("one", claude.exchange("Hello"));
  // A change elsewhere is noticed on a timer, so by then a watcher would have had its turn.
  world.ok("rules", "add", "keep", "--all", "--yes", "--no-sync");
  await eventually(() => expect(frames.at(-1).type).toBe("archive_updated"));
  expect(await server.ids()).toEqual([]);
  expect(await server.post("/api/sync", {})).toMatchObject({
    scanned: 1,
    ingested: 1,
    issuesByCode: {},
    cancelled: false,
  });
  for (const path of ["/api/sync-status", "/api/metadata/sync-status"])
    expect(await server.get(path)).toMatchObject({
      runs: 2,
      ingested_count: 1,
      in_progress: false,
      last_error: null,
    });
});

test("the browser gets a private file, never the token as an argument", async () => {
  const world = new World();
  const record = join(world.home, "arguments");
  const BROWSER = world.write(join(world.home, "browser"), `#!/bin/sh\necho "$@" >> '${record}'\n`);
  chmodSync(BROWSER, 0o700);
  const env = { BROWSER, DECANT_NO_OPEN: undefined, TMPDIR: world.home };
  await serve(world, { env, flags: ["--no-open"] });
  const server = await serve(world, { env });
  await eventually(() => expect(readFileSync(record, "utf8")).toMatch(/^file:\S+\n$/));
  const argument = readFileSync(record, "utf8").trim();
  const page = fileURLToPath(argument);
  expect(argument).not.toContain(server.token);
  expect(readFileSync(page, "utf8")).toContain(`url=${server.url}`);
  expect([page, dirname(page)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  await server.stop();
  expect(existsSync(dirname(page))).toBe(false);
});

test("a browser that cannot be opened does not stop the server", async () => {
  const world = new World();
  const missing = join(world.home, "missing");
  for (const TMPDIR of [world.home, missing]) {
    const server = await serve(world, { env: { BROWSER: missing, DECANT_NO_OPEN: undefined, TMPDIR } });
    await eventually(() => expect(server.output.stderr).toContain("Could not open a browser"));
    expect(await server.get("/api/sessions")).toEqual([]);
  }
});

test.each([
  [{}, true, true],
  [{}, false, false],
  [{ CI: "1" }, true, false],
  [{ CI: "1", BROWSER: "firefox" }, false, true],
  [{ BROWSER: "none" }, true, false],
  [{ BROWSER: "firefox", DECANT_NO_OPEN: "" }, true, false],
])("with %o and a terminal %s, a browser opens: %s", (env, isTerminal, opens) => {
  expect(chooseOpener(env, isTerminal) !== undefined).toBe(opens);
});

test("says so when a newer release upgrades the archive", async () => {
  const world = smallHistory();
  const server = await serve(world);
  const frames = await server.follow();
  await upgradeElsewhere(world);
  await eventually(() => expect(frames.at(-1)).toMatchObject({ type: "error", code: "schema_too_new" }));
  for (const [path, body] of [
    ["/api/sessions"],
    ["/api/files"],
    ["/api/sync", {}],
    ["/api/storage/vacuum", {}],
  ])
    expect(await server.refusal(path, body), path).toBe("409 schema_too_new");
});
