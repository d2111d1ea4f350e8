// One archive for each runtime, taken through every command in the order that a user meets them.
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { COMMANDS } from "../../src/cli/registry.ts";
import { claude, newId } from "../support/records.ts";
import { ROOT } from "../support/runtimes.ts";
import { bareWorld, shippedRuntimes } from "../support/shipped.ts";

const SAMPLE = join(ROOT, "sample");
const PASSWORD = "hunter2-is-fake";
const WAIT = { timeout: 60_000 };

/** Every file below the agents' folders, by its relative path. */
function transcriptsIn(folder) {
  const paths = ["claude", "codex"].flatMap((agent) =>
    readdirSync(join(folder, agent), { recursive: true }).map((path) => join(agent, path)),
  );
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

describe.each(Object.entries(shippedRuntimes()))("%s", (_, { command, server }) => {
  let world;
  let idOf;
  const linesRun = [];
  const titles = (...flags) => world.json("ls", "--include-subagents", ...flags).map(({ title }) => title);

  function run(...args) {
    linesRun.push(args.join(" "));
    return world.ok(...args);
  }

  const decant = (...args) => JSON.parse(run(...args, "--json"));

  /** Starts a command that runs until it is stopped, and waits for its `ready` event. */
  async function started(runtime, ...args) {
    linesRun.push(args.join(" "));
    world.runtime = runtime;
    const running = world.start([...args, "--json"], { env: { DECANT_TOKEN: "e2e-token" } });
    world.runtime = command;
    onTestFinished(() => running.child.kill("SIGKILL"));
    await expect.poll(() => running.output.stdout + running.output.stderr, WAIT).toContain("\n");
    expect(running.output.stderr).toBe("");
    return { ...running, ready: JSON.parse(running.output.stdout.split("\n")[0]) };
  }

  async function stop({ child, done }) {
    child.kill("SIGTERM");
    expect(await done).toMatchObject({ code: 0, stderr: "" });
  }

  beforeAll(() => {
    world = bareWorld(command, { isKept: true });
    cpSync(SAMPLE, world.home, { recursive: true });
    mkdirSync(join(world.home, "out"));
  });
  afterAll(() => world.remove());

  test("sync stores the sample, and list, read and search find it", () => {
    expect(decant("sync")).toMatchObject({ scanned: 13, ingested: 13, issues: 0, failed: 0 });
    const sessions = decant("ls", "--include-subagents");
    expect(sessions).toHaveLength(13);
    idOf = (word) => sessions.find(({ title }) => title.includes(word)).id;
    expect(JSON.stringify(decant("show", idOf("webhook")))).toContain("idempotency key");
    expect(decant("search", "pipefail")[0].session_id).toBe(idOf("nightly"));
    expect(decant("project", "ls")).toHaveLength(4);
  });

  test("the reports count what happened", () => {
    const models = decant("stats", "--by", "model");
    expect(models).toHaveLength(6);
    for (const model of models) expect(model.estimated_cost_usd).toBeGreaterThan(0);
    expect(JSON.stringify(decant("files", "--op", "edit"))).toContain("trails/tiles.py");
    expect(decant("tool", "stats")).toContainEqual(
      expect.objectContaining({ tool_name: "Bash", calls: 6, errors: 2 }),
    );
    expect(decant("mcp", "stats").map(({ mcp_server }) => mcp_server)).toEqual(["postgres", "tracker"]);
    expect(decant("secrets")).toMatchObject([{ session_id: idOf("staging") }]);
  });

  test("export gives the transcripts back byte for byte", () => {
    run("export", "--all", "--as", "jsonl", "--out", "out/copy");
    const { "codex/session_index.jsonl": _titles, ...transcripts } = transcriptsIn(SAMPLE);
    expect(transcriptsIn(join(world.home, "out", "copy"))).toMatchObject(transcripts);
  });

  test("archive hides a session with its subagent, and unarchive brings both back", () => {
    expect(decant("archive", idOf("webhook")).sessions).toHaveLength(2);
    expect(titles()).toHaveLength(11);
    decant("unarchive", idOf("webhook"));
    expect(titles()).toHaveLength(13);
  });

  test("delete erases, the session stays out, and a lift lets it back in", () => {
    expect(world.filesHolding("staging")).not.toEqual([]);
    const { sessions, erased } = decant("delete", "--contains", PASSWORD, "--yes");
    expect([sessions.map(({ id }) => id), erased]).toEqual([[idOf("staging")], true]);
    expect(decant("sync").ingested).toBe(0);
    expect(world.filesHolding("staging")).toEqual([]);
    const { source_session_id } = sessions[0];
    expect(decant("tombstones", "ls")).toMatchObject([{ source_session_id }]);
    decant("tombstones", "lift", source_session_id);
    expect(titles("--contains", PASSWORD)).toHaveLength(1);
    decant("session", "rm", idOf("webhook"), "--yes");
    expect(titles()).toHaveLength(11);
  });

  test("a rule acts until it is removed", () => {
    const { rule } = decant("rules", "add", "archive", "--project", "/home/dev/docs-site", "--yes");
    expect(titles("--archived")).toHaveLength(2);
    expect(decant("rules", "ls")).toMatchObject([{ id: rule.id, action: "archive" }]);
    decant("rules", "rm", rule.id);
    expect(decant("rules", "ls")).toEqual([]);
  });

  test("the marks and tombstones travel to another archive", () => {
    decant("state", "export", "--out", "out/state.json");
    decant("state", "import", "out/state.json", "--yes", "--db", "out/other.db");
    expect(titles("--db", "out/other.db").sort()).toEqual(titles().sort());
  });

  test("the database can be inspected, checked, shrunk and backed up", () => {
    expect(decant("db", "info").path).toBe(world.db);
    expect(decant("db", "migrate").migrations).toEqual([]);
    expect(decant("db", "vacuum").size_bytes).toBe(statSync(world.db).size);
    expect(decant("db", "check").ok).toBe(true);
    decant("db", "backup", "out/backup.db");
    expect(titles("--db", "out/backup.db", "--no-sync")).toEqual(titles());
  });

  test("completion prints a script", () => {
    expect(run("completion", "bash")).toContain("complete -F _decant decant");
  });

  test("the sources are unchanged", () => {
    expect(transcriptsIn(world.home)).toEqual(transcriptsIn(SAMPLE));
  });

  test("watch stores a session as it appears", async () => {
    const watching = await started(command, "watch", "--interval-ms", 0);
    await expect.poll(() => watching.output.stdout, WAIT).toContain('"type":"sync"');
    world.claude(newId(), claude.exchange("Written while watching"));
    await expect.poll(() => watching.output.stdout, WAIT).toContain('"ingested":1');
    await stop(watching);
    expect(titles("--no-sync")).toContain("Written while watching");
  });

  test("serve answers with the web UI and the API, and deletes", async () => {
    const serving = await started(server, "serve", "--port", 0);
    const request = (path, options = {}) =>
      fetch(new URL(path, serving.ready.url), {
        ...options,
        headers: { authorization: "Bearer e2e-token", "content-type": "application/json" },
      });
    expect(await (await request("/")).text()).toContain("<title>Decant</title>");
    expect(await (await request("/api/sessions")).text()).toContain("Stream large GPX files");
    const found = await request("/api/search", { method: "POST", body: '{"query":"iterparse"}' });
    expect(await found.text()).toContain(`"session_id":${idOf("GPX")}`);
    expect(world.filesHolding("Stream large")).not.toEqual([]);
    const deletion = { method: "POST", body: '{"state":"deleted"}' };
    const deleted = await request(`/api/sessions/${idOf("GPX")}/state`, deletion);
    expect(await deleted.json()).toMatchObject({ erased: true });
    expect(world.filesHolding("Stream large")).toEqual([]);
    await stop(serving);
  });

  test("that was every command", () => {
    const wasRun = (name) => linesRun.some((line) => `${line} `.startsWith(`${name} `));
    expect(Object.keys(COMMANDS).filter((name) => !wasRun(name))).toEqual([]);
  });
});
