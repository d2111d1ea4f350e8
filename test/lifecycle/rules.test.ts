import { mkdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { madeUpCredentials } from "../secrets/credentials.ts";
import { openInProcess } from "../support/in-process.ts";
import {
  addSession,
  holdersOf,
  namesOf,
  remove,
  selected,
  sorted,
  subagentId,
  summaryOf,
  tombstones,
  writeSpill,
} from "../support/lifecycle.ts";
import { claude, codex, daysAgo, newId, START } from "../support/records.ts";
import { World } from "../support/world.ts";

const addRule = (world, ...rule) => world.json("rules", "add", ...rule, "--yes");
const [OLD, NEW] = [{ timestamp: daysAgo(100) }, { timestamp: daysAgo(1) }];
const ACME = { cwd: "/clients/acme" };

describe("changing the rules", () => {
  test("previews first, asks, and then applies", () => {
    const world = new World();
    const [acme, other] = [addSession(world, "walrus", ACME).id, addSession(world).id];
    world.ok("sync");
    const add = ["rules", "add", "delete", "--project", ACME.cwd];
    expect(namesOf(world.json(...add, "--dry-run").delete.sessions)).toEqual([acme]);
    expect(world.run(add)).toMatchObject({ code: 2, stderr: expect.stringMatching(/walrus.*add --yes/s) });
    expect([world.json("rules", "ls"), world.sourceIds()]).toEqual([[], sorted(acme, other)]);
    expect(world.json(...add, "--yes")).toMatchObject({
      rule: { id: 1, action: "delete" },
      delete: { erased: true },
    });
    expect([world.sourceIds(), world.filesHolding("walrus")]).toEqual([[other], []]);
  });

  test("does not first store what a new delete rule is meant to keep out", async () => {
    const world = new World();
    const [acme, other] = [addSession(world, "walrus", ACME).id, addSession(world).id];
    const add = ["rules", "add", "delete", "--project", ACME.cwd];
    expect(namesOf(world.json(...add, "--dry-run").kept_out)).toEqual([acme]);
    expect(world.run(add)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Never store 1 session.*\/clients\/acme \(1\)/s),
    });
    expect([world.filesHolding("walrus"), await world.sql("select * from tombstone")]).toEqual([[], []]);

    expect(namesOf(world.json(...add, "--yes").kept_out)).toEqual([acme]);
    expect([world.sourceIds("--no-sync"), tombstones(world)]).toEqual([[other], [acme]]);
    expect(await world.sql("select seq from sqlite_sequence where name = 'session'")).toEqual([{ seq: 1 }]);
  });

  test("names the subagents that go with such a session, and no other rule's matches", () => {
    const world = new World();
    const root = newId();
    world.subagent(root, "a1", claude.exchange("stored"));
    addRule(world, "delete", "--project", "/clients/beta");
    addSession(world, "Hello", { cwd: "/clients/beta" });
    world.claude(root, claude.exchange("walrus", "Done.", ACME));
    world.subagent(root, "a2", claude.exchange("new"));
    for (const consent of ["--dry-run", "--yes"]) {
      const effects = world.json("rules", "add", "delete", "--project", ACME.cwd, consent);
      expect(namesOf(effects.delete.sessions)).toEqual([subagentId("a1", root)]);
      expect(namesOf(effects.kept_out)).toEqual(sorted(root, subagentId("a2", root)));
    }
    expect([world.sourceIds("--no-sync"), tombstones(world).length]).toEqual([[], 4]);
    expect(world.json("sync")).toMatchObject({ inherited: [], deleted_by_rule: [] });
  });

  test.each(["adding the archive rule", "removing a keep rule", "importing both"])(
    "shows as deleted what one rule archives and another then deletes, on %s",
    (how) => {
      const [world, other] = [new World(), new World()];
      const [doomed, spared] = [addSession(world, "Hello", ACME).id, addSession(world).id];
      world.ok("sync");
      const holder = how === "importing both" ? other : world;
      let change = ["rules", "add", "archive", "--all"];
      if (how === "removing a keep rule") addRule(world, "keep", "--all");
      addRule(holder, "delete", "--archived", "--project", ACME.cwd);
      if (how !== "adding the archive rule") {
        holder.ok(...change, "--yes");
        const file = world.write(`${world.home}/state.json`, holder.ok("state", "export"));
        change = holder === world ? ["rules", "rm", "1"] : ["state", "import", file];
      }
      for (const consent of ["--dry-run", "--yes"]) {
        const effects = world.json(...change, consent);
        expect([namesOf(effects.delete.sessions), namesOf(effects.archive.sessions)]).toEqual([
          [doomed],
          [spared],
        ]);
      }
      expect(world.json("sync").deleted_by_rule).toEqual([]);
    },
  );

  test("does not show as deleted an archived subagent, which `delete --archived` would leave", () => {
    const world = new World();
    const { id } = addSession(world);
    world.subagent(id, "a1", claude.exchange(madeUpCredentials()[1].text));
    addRule(world, "delete", "--archived", "--has-secret");
    expect(addRule(world, "archive", "--has-secret")).toMatchObject({
      archive: { sessions: { length: 1 } },
      delete: { sessions: [] },
    });
    expect(world.json("sync").deleted_by_rule).toEqual([]);
  });

  test("stores those sessions after all if the rule is not confirmed", () => {
    const world = new World();
    const { id } = addSession(world, "walrus", ACME);
    expect(world.run(["rules", "add", "delete", "--project", ACME.cwd]).code).toBe(2);
    expect(world.sourceIds()).toEqual([id]);
  });

  test("keeps to the folder that a link led to, even one that did not exist yet", () => {
    const world = new World();
    const [acme, beta, link] = ["acme", "beta", "current"].map((name) => `${world.home}/${name}`);
    for (const folder of [acme, beta]) mkdirSync(folder);
    symlinkSync(acme, link);
    const { id } = addSession(world, "Hello", { cwd: `${beta}/app` });
    expect(addRule(world, "delete", "--project", `${link}/app`).rule.filters.project).toEqual([
      `${link}/app`,
      `${acme}/app`,
    ]);
    rmSync(link);
    symlinkSync(beta, link);
    mkdirSync(`${beta}/app`);
    addSession(world, "walrus", { cwd: `${acme}/app` });
    expect(world.json("sync")).toMatchObject({ excluded: 1, deleted_by_rule: [] });
    expect(world.sourceIds()).toEqual([id]);
  });

  test("stores a folder in full, a repeated rule once, and never reuses a number", () => {
    const world = new World();
    for (const folder of [".", world.home]) addRule(world, "archive", "--project", folder);
    expect(world.ok("rules", "ls")).toBe(`1\tarchive --project ${world.home}\n`);
    world.ok("rules", "rm", "1");
    expect(addRule(world, "keep", "--all").rule.id).toBe(2);
  });

  test.each([
    [["add", "delete"], 2, "needs a filter"],
    [["add", "delete", "--project", ""], 2, "is empty"],
    [["add", "purge", "--all"], 2, "unknown rule action"],
    [["add", "delete", "--contains", "walrus"], 2, "would store the text"],
    [["add", "delete", "--contains-file", "text"], 2, "would store the text"],
    [["add", "delete", "12"], 2, "unexpected argument"],
    [["rm", "first"], 2, "not a rule's number"],
    [["rm", "7"], 1, "there is no rule 7"],
  ])("refuses %j", (args, code, reason) => {
    const world = new World();
    world.write(`${world.home}/text`, "walrus");
    expect(world.run(["rules", ...args, "--yes"])).toMatchObject({
      code,
      stderr: expect.stringContaining(reason),
    });
    expect(world.json("rules", "ls")).toEqual([]);
  });
});

describe("keep", () => {
  const RULES = [
    ["keep", "--project", "/a/b/c"],
    ["delete", "--project", "/a/b"],
    ["archive", "--project", "/a"],
  ];

  test.each(["012", "021", "102", "120", "201", "210"])(
    "beats delete, and delete beats archive, in the order %s",
    (order) => {
      const world = new World();
      for (const at of order) addRule(world, ...RULES[at]);
      for (const cwd of ["/a", "/a/b", "/a/b/c"]) addSession(world, "Hello", { cwd });
      expect(world.json("sync")).toMatchObject({ excluded: 1, archived_by_rule: { length: 1 } });
      const states = world.sessions().map((one) => [one.project_path, one.user_state]);
      expect(Object.fromEntries(states)).toEqual({ "/a": "archived", "/a/b/c": null });
    },
  );

  test("does not stop an explicit delete, and removing it previews what then goes", () => {
    const world = new World();
    const [first, second] = [addSession(world).id, addSession(world).id];
    expect(addRule(world, "keep", "--all").kept).toHaveLength(2);
    addRule(world, "delete", "--all");
    remove(world, first);
    expect(world.run(["rules", "rm", "1"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Delete 1 session"),
    });
    expect(world.json("sync").deleted_by_rule).toEqual([]);
    expect(namesOf(world.json("rules", "rm", "1", "--yes").delete.sessions)).toEqual([second]);
  });
});

describe("an age rule", () => {
  test("takes a stored session once it is older, and not at the very moment", async () => {
    const world = new World();
    addSession(world);
    const { sync } = await openInProcess(world);
    await sync();
    await world.sql("insert into rule (action, filters, created_at) values ('delete', ?, ?)", [
      '{"older_than":"90d"}',
      START,
    ]);
    onTestFinished(() => vi.useRealTimers());
    const boundary = Date.parse(START) + 90 * 86_400_000;
    vi.useFakeTimers({ toFake: ["Date"], now: boundary });
    expect((await sync()).deleted_by_rule).toEqual([]);
    vi.setSystemTime(boundary + 1);
    expect(await sync()).toMatchObject({ deleted_by_rule: [1], erased: true });
  });

  test.each(["delete", "archive"])(
    "to %s spares a session that was resumed where the sync did not look",
    async (action) => {
      const world = new World();
      const [resumed, touched] = [addSession(world, "Hello", OLD), addSession(world, "Hello", OLD)];
      world.ok("sync");
      await world.sql("insert into rule (action, filters, created_at) values (?, ?, ?)", [
        action,
        '{"older_than":"90d"}',
        START,
      ]);
      world.append(resumed.path, claude.exchange("Go on", "Done.", NEW));
      utimesSync(touched.path, new Date(OLD.timestamp), new Date(OLD.timestamp));
      mkdirSync(`${world.home}/elsewhere`);
      world.ok("sync", "--path", "elsewhere");
      expect(namesOf(world.json("ls", "--no-sync"))).toEqual([resumed.id]);
      world.ok("sync");
      expect(world.json("ls")).toMatchObject([{ message_count: 4, is_partial: false }]);
    },
  );

  test.each(["before the rule", "together, after the rule", "after the rule, the child first"])(
    "leaves an old session with an active grandchild that arrive %s",
    (when) => {
      const world = new World();
      const [root, child, grandchild] = [newId(), newId(), newId()];
      const rule = () => addRule(world, "delete", "--older-than", "90d");
      if (when !== "before the rule") rule();
      world.codex(child, [codex.childHeader(child, root, OLD), ...codex.turn("two", "Done.", OLD)]);
      world.codex(grandchild, [
        codex.childHeader(grandchild, child, OLD),
        ...codex.turn("three", "Done.", NEW),
      ]);
      if (when.endsWith("first")) world.ok("sync");
      world.codex(root, [codex.header(root, OLD), ...codex.turn("one", "Done.", OLD)]);
      if (when === "before the rule") world.ok("sync");
      rule();
      world.ok("sync");
      expect(world.sourceIds()).toEqual(sorted(root, child, grandchild));
    },
  );

  const AGENTS = {
    "Claude Code": (world) => ({
      ...addSession(world, "walrus", OLD),
      more: claude.exchange("Go on", "Done.", NEW),
    }),
    Codex(world) {
      const id = newId();
      const path = world.codex(id, [codex.header(id, OLD), ...codex.turn("walrus", "Done.", OLD)]);
      return { id, path, more: codex.turn("Go on", "Done.", { ...NEW, number: 2 }) };
    },
  };

  test.each(
    Object.keys(AGENTS).flatMap((agent) => [
      [agent, "deleted"],
      [agent, "kept out"],
    ]),
  )("lets in the new records of a %s session that it had %s", (agent, how) => {
    const world = new World();
    const rule = () => addRule(world, "delete", "--older-than", "90d");
    if (how === "kept out") rule();
    const { id, path, more } = AGENTS[agent](world);
    world.ok("sync");
    rule();
    world.append(path, [{ type: "last-prompt", lastPrompt: "walrus" }]);
    expect(world.sessions()).toEqual([]);
    world.append(path, more);
    world.ok("sync");
    expect(world.sessions()).toMatchObject([
      { source_session_id: id, title: "Go on", is_partial: true, message_count: 2 },
    ]);
    expect(holdersOf(world, "walrus")).toEqual([]);
    world.ok("db", "check");

    remove(world, id);
    world.append(
      path,
      agent === "Codex" ? codex.turn("Again", "Done.", NEW) : claude.exchange("Again", "Done.", NEW),
    );
    expect(world.sessions()).toEqual([]);
  });

  test.each(["stored", "never stored"])("keeps a resumed session's old outputs out if it was %s", (how) => {
    const world = new World();
    const { id, path } = addSession(world, "Hello", OLD);
    const spill = writeSpill(world, id, "out.txt", "walrus");
    if (how === "stored") world.ok("sync");
    addRule(world, "delete", "--older-than", "90d");
    world.append(path, claude.exchange("Go on", "Done.", NEW));
    world.append(spill, " ");
    expect([world.sourceIds(), holdersOf(world, "walrus")]).toEqual([[id], []]);
  });

  test("does not let in a resume of what a project rule matches too", () => {
    const world = new World();
    addRule(world, "delete", "--older-than", "90d");
    addRule(world, "delete", "--project", "/srv/app");
    const { path } = addSession(world, "walrus", OLD);
    world.ok("sync");
    world.append(path, claude.exchange("Go on", "Done.", { ...NEW, cwd: "/elsewhere" }));
    expect(world.sessions()).toEqual([]);
  });
});

describe("rules that found nothing to do", () => {
  const MINUTE = 60_000;

  async function restingWorld(rule, session = {}) {
    const world = new World();
    const { id } = addSession(world, "Hello", session);
    addRule(world, ...rule);
    const { sync } = await openInProcess(world);
    onTestFinished(() => vi.useRealTimers());
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + MINUTE });
    expect((await sync()).deleted_by_rule).toEqual([]);
    return { world, id, sync };
  }

  test.each(["resting", "not resting"])("do not make a sync wait for a writer while %s", async (how) => {
    const world = new World();
    addSession(world);
    addRule(world, "delete", "--project", ACME.cwd);
    if (how === "resting") world.ok("sync");
    const { archive } = await openInProcess(world);
    await archive.write(async () => expect(world.json("sync").ingested).toBe(0));
  });

  test("act on another command's change at once", async () => {
    const { world, id, sync } = await restingWorld(["delete", "--archived"]);
    world.ok("archive", id);
    expect((await sync()).deleted_by_rule).toEqual([1]);
  });

  test("act as soon as a session reaches their age", async () => {
    const due = Date.now() + 10 * MINUTE;
    const timestamp = new Date(due - 120 * MINUTE).toISOString();
    const { sync } = await restingWorld(["delete", "--older-than", "2h"], { timestamp });
    vi.setSystemTime(due);
    expect((await sync()).deleted_by_rule).toEqual([]);
    vi.setSystemTime(due + 1);
    expect((await sync()).deleted_by_rule).toEqual([1]);
  });

  test("follow a new time zone within the hour", async () => {
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv("TZ", "UTC");
    const { sync } = await restingWorld(["delete", "--to", "2026-03-09"], {
      timestamp: "2026-03-10T01:00:00.000Z",
    });
    vi.stubEnv("TZ", "America/New_York");
    vi.setSystemTime(Date.now() + 60 * MINUTE);
    expect((await sync()).deleted_by_rule).toEqual([1]);
  });
});

describe("a new session that a delete rule matches", () => {
  test("never reaches the disk, not even in a page of the log that is later cleared", async () => {
    const world = new World();
    addRule(world, "delete", "--project", ACME.cwd);
    // An open read keeps every page that is written from now on in the log.
    const { archive } = await openInProcess(world);
    await archive.read(async () => {
      const [root, thread] = [addSession(world, "walrus", ACME).id, newId()];
      world.subagent(root, "a1", claude.exchange("walrus"), { sidecar: { description: "walrus" } });
      writeSpill(world, root, "out.txt", "walrus");
      world.codex(thread, [codex.header(thread, ACME), ...codex.turn("walrus")]);
      world.write(`${world.codexDir}/session_index.jsonl`, [{ id: thread, thread_name: "walrus" }]);
      addSession(world, "narwhal");
      expect(world.json("sync")).toMatchObject({ ingested: 1, excluded: 2, deleted_by_rule: [] });
      expect(world.filesHolding("narwhal")).toEqual(["archive.db-wal"]);
      expect(world.filesHolding("walrus")).toEqual([]);
    });
    expect(await world.sql("select seq from sqlite_sequence where name = 'file_version'")).toEqual([
      { seq: 1 },
    ]);
  });

  function addCodexForks(world, ...generations) {
    const history = [];
    let origin;
    return generations.map(([prompt, fields], at) => {
      const id = newId();
      history.push(...codex.turn(prompt, "Done.", { ...fields, number: at + 1 }));
      world.codex(id, [codex.header(id, { ...fields, forked_from_id: origin }), ...history]);
      origin = id;
      return id;
    });
  }

  test.each(["before", "after"])("stays out of the forks that arrive with it %s the rule", (when) => {
    const world = new World();
    const rule = () => addRule(world, "delete", "--project", ACME.cwd);
    if (when === "after") rule();
    const [first, , third, fourth] = addCodexForks(world, ["narwhal"], ["walrus", ACME], ["own"], ["more"]);
    const { id, records } = addSession(world, "walrus", ACME);
    const moved = claude.forkOf(id, records).map((one) => ({ ...one, cwd: "/srv/app", sessionId: "fork" }));
    world.claude("fork", [...moved, ...claude.exchange("own")]);
    when === "after" ? world.ok("sync") : rule();
    const partial = world.sessions("--no-sync").map((one) => [one.source_session_id, one.is_partial]);
    expect(Object.fromEntries(partial)).toEqual({
      [first]: false,
      [third]: true,
      [fourth]: true,
      fork: true,
    });
    expect([holdersOf(world, "walrus"), world.filesHolding("walrus")]).toEqual([[], []]);
    expect(holdersOf(world, "narwhal")).toEqual(sorted(first, third, fourth));
  });

  test("does not hide its fork from a dry run", () => {
    const world = new World();
    addRule(world, "delete", "--project", ACME.cwd);
    const [, fork] = addCodexForks(world, ["walrus", ACME], ["own"]);
    expect([selected(world, "--all"), holdersOf(world, "walrus")]).toEqual([[fork], []]);
  });

  test("is judged without its copies of deleted records", () => {
    const world = new World();
    const { id, records } = addSession(world, madeUpCredentials()[1].text);
    world.ok("sync");
    addRule(world, "delete", "--has-secret");
    world.claude("fork", [...claude.forkOf(id, records), ...claude.exchange("clean work")]);
    expect(world.json("sync")).toMatchObject({ excluded: 0, deleted_by_rule: [] });
    expect(world.sessions()).toMatchObject([{ title: "clean work", is_partial: true }]);
  });

  test.each([
    ["kept-model", 1],
    ["other-model", 0],
  ])("waits for its first reply if a keep rule names a model (%s)", (model, stored) => {
    const world = new World();
    addRule(world, "keep", "--model", "kept-model");
    addRule(world, "delete", "--all");
    const [prompt, reply] = claude.exchange("walrus", "Done.", { timestamp: daysAgo(0) });
    const path = world.claude("live", [prompt]);
    expect([world.sessions(), tombstones(world), world.filesHolding("walrus")]).toEqual([[], [], []]);
    world.append(path, [{ ...reply, message: { ...reply.message, model } }]);
    expect([world.sessions().length, tombstones(world).length]).toEqual([stored, 1 - stored]);
  });

  test("does not wait for a reply that never came", () => {
    const world = new World();
    addRule(world, "keep", "--model", "kept-model");
    addRule(world, "delete", "--all");
    world.claude("abandoned", [claude.user("walrus", NEW)]);
    expect(world.json("sync").excluded).toBe(1);
  });

  test("stays in a recent fork that arrives with it, if it is only old", () => {
    const world = new World();
    addRule(world, "delete", "--older-than", "90d");
    const [, fork] = addCodexForks(world, ["walrus", OLD], ["own", NEW]);
    expect([selected(world, "--all"), namesOf(world.json("tombstones", "ls", "--no-sync"))]).toEqual([
      [fork],
      [],
    ]);
    expect(holdersOf(world, "walrus")).toEqual([fork]);
  });

  test("is kept out by a reading command too, even a subagent of a stored session", () => {
    const world = new World();
    const { id } = addSession(world);
    addRule(world, "delete", "--has-secret");
    world.subagent(id, "a1", claude.exchange(madeUpCredentials()[1].text));
    expect([world.sourceIds(), tombstones(world)]).toEqual([[id], [subagentId("a1", id)]]);
  });
});

describe("rules leave alone", () => {
  test("a session that was unarchived", () => {
    const world = new World();
    const { id, path } = addSession(world);
    expect(namesOf(addRule(world, "archive", "--all").archive.sessions)).toEqual([id]);
    world.ok("unarchive", id);
    world.append(path, claude.exchange("More"));
    expect(world.json("sync").archived_by_rule).toEqual([]);
    expect(summaryOf(world, id).is_user_archived).toBe(false);
  });

  test("an unarchived session until it is archived again", () => {
    const world = new World();
    const { id } = addSession(world);
    for (const action of ["archive", "unarchive"]) world.ok(action, id);
    expect(addRule(world, "delete", "--all").kept).toEqual([1]);
    world.ok("archive", id);
    expect(world.json("state", "export").marks).toMatchObject([{ state: "archived" }]);
    expect(world.json("sync").deleted_by_rule).toEqual([1]);
  });

  test("a session that was lifted, even if it is archived since", () => {
    const world = new World();
    const { id } = addSession(world);
    world.subagent(id, "a1", claude.exchange("Go"));
    world.ok("sync");
    addRule(world, "delete", "--all");
    world.ok("tombstones", "lift", id);
    expect(world.json("sync")).toMatchObject({ ingested: 2, deleted_by_rule: [] });
    world.ok("archive", id);
    expect(world.json("sync").deleted_by_rule).toEqual([]);
  });

  test("a kept subagent whose parent arrives later", () => {
    const world = new World();
    const root = newId();
    addRule(world, "delete", "--project", ACME.cwd);
    world.subagent(root, "a1", claude.exchange("Go"));
    for (const action of ["archive", "unarchive"]) world.ok(action, subagentId("a1", root));
    world.claude(root, claude.exchange("Hello", "Done.", ACME));
    world.ok("sync");
    expect(world.sourceIds()).toContain(subagentId("a1", root));
  });
});

describe("only an explicit sync deletes a stored session by rule", () => {
  function expectOnlySyncDeletes(world, name) {
    const commands = [["ls"], ["search", "Go"], ["stats"], ["secrets"], ["delete", "--all", "--dry-run"]];
    for (const command of [...commands, ["rules", "add", "keep", "--all", "--dry-run"]]) {
      addSession(world);
      world.ok(...command);
    }
    expect(world.sourceIds()).toContain(name);
    expect(world.run(["sync"]).stderr).toMatch(/Rules deleted 1 session|Erased 1 session/);
    expect(world.sourceIds()).not.toContain(name);
  }

  test("one that has come to match", () => {
    const world = new World();
    const { id, path } = addSession(world);
    addRule(world, "delete", "--has-secret");
    world.append(path, claude.exchange(madeUpCredentials()[1].text));
    expectOnlySyncDeletes(world, id);
  });

  test("one whose late parent matches", () => {
    const world = new World();
    const root = newId();
    world.subagent(root, "a1", claude.exchange("Go"));
    addRule(world, "delete", "--project", ACME.cwd);
    world.claude(root, claude.exchange("walrus", "Done.", ACME));
    expectOnlySyncDeletes(world, subagentId("a1", root));
    expect(world.filesHolding("walrus")).toEqual([]);
  });
});
