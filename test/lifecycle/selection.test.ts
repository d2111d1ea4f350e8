import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { BLOCK_BYTES } from "../../src/sync/chunks.ts";
import {
  addSession,
  namesOf,
  remove,
  selected,
  sorted,
  subagentId,
  summaryOf,
  writeSpill,
} from "../support/lifecycle.ts";
import { claude, codex, daysAgo, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

describe("one archive", () => {
  const ids = {};
  let world: World;
  afterAll(() => world.remove());
  beforeAll(() => {
    world = new World({ isKept: true });
    const add = (name, fields, prompt = name) => (ids[name] = addSession(world, prompt, fields).id);
    const addChild = (name, root, fields) => {
      world.subagent(root, name, claude.exchange(name, "Done.", fields));
      ids[name] = subagentId(name, root);
    };
    add("app", {}, "agent 007 and 1e3");
    addChild("elsewhere", ids.app, { cwd: "/srv/app-2", model: "claude-haiku-4-5" });
    add("below", { cwd: "/srv/app/api", model: "claude-haiku-4-5" });
    add("sibling", { cwd: "/srv/app-2", timestamp: "2026-03-11T23:30:00.000Z" });
    add("archived", {});
    addChild("orphan", newId(), {});
    add("brackets", { cwd: join(world.home, "app/[id]"), timestamp: daysAgo(1) });
    add("letter", { cwd: join(world.home, "app/i"), timestamp: daysAgo(400) });
    addChild("active", ids.letter, { timestamp: daysAgo(0) });
    add("blank", { cwd: undefined, timestamp: undefined });
    ids.thread = newId();
    world.codex(ids.thread, [codex.header(ids.thread, { cwd: "C:\\work\\api" }), ...codex.turn("thread")]);
    mkdirSync(join(world.home, "app"));
    symlinkSync(join(world.home, "app"), join(world.home, "link"));
    world.ok("archive", ids.archived);
  });
  const expectNames = (actual, names) =>
    expect(actual).toEqual(
      names
        .split(" ")
        .filter(Boolean)
        .map((name) => ids[name])
        .sort(),
    );

  test.each([
    [["--project", "/srv/app"], "app elsewhere below archived orphan"],
    [["--project", "/srv/app/"], "app elsewhere below archived orphan"],
    [["--project", "/srv/app-2"], "sibling"],
    [["--project", "/srv/app-2", "--project=/srv/app/api"], "sibling below"],
    [["--project", "/srv/ap"], ""],
    [["--project", "/srv/*"], ""],
    [["--project", "/srv/ap_"], ""],
    [["--project", "app/[id]"], "brackets"],
    [["--project", "."], "brackets letter active"],
    [["--project", "~/app/i"], "letter active"],
    [["--project", "link"], "brackets letter active"],
    [["--project", "C:\\work"], "thread"],
    [["--tool", "codex"], "thread"],
    [["--model", "claude-haiku-4-5"], "below"],
    [["--from", "2026-03-11", "--to", "2026-03-11"], "sibling"],
    [["--older-than", "12h", "--project", "."], "brackets"],
    [["--older-than", "2d", "--project", "."], ""],
    [["--older-than", "1h", "--contains", "blank"], ""],
    [["--archived"], "archived"],
    [["--contains", "agent 007"], "app elsewhere"],
    [["--contains", "Agent 007"], ""],
    [["--contains", "1e3", "--tool", "codex"], ""],
    [["--contains", "orphan", "--project", "/srv/app-2"], ""],
    [["--all", "--tool", "codex"], "thread"],
  ])("%j selects: %s", (selection, names) => expectNames(selected(world, ...selection), names));

  test("--all selects everything, for archive as for delete", () => {
    expect(selected(world, "--all")).toEqual(Object.values(ids).sort());
    expect(namesOf(world.json("archive", "--all", "--dry-run").sessions)).toEqual(Object.values(ids).sort());
  });

  test("days are local", () => {
    const args = ["delete", "--dry-run", "--json", "--from", "2026-03-12", "--to", "2026-03-12"];
    const within = (TZ) => namesOf(JSON.parse(world.run(args, { env: { TZ } }).stdout).sessions);
    expect([within("UTC"), within("Asia/Tokyo")]).toEqual([[], [ids.sibling]]);
  });

  test("ids may be local ids, source ids and prefixes, and filters narrow them", () => {
    const local = summaryOf(world, ids.below).id;
    expectNames(
      selected(world, local, ids.thread, ids.sibling.slice(0, 8), ids.below),
      "below thread sibling",
    );
    expectNames(selected(world, local, ids.thread, "--tool", "codex"), "thread");
    expectNames(selected(world, local, "9999", "--ignore-missing"), "below");
  });

  test.each([
    ["LF", (a, b) => `${a}\n${b}\n`],
    ["CRLF", (a, b) => `${a}\r\n${b}\r\n`],
    ["a BOM, blank lines, spaces and repeats", (a, b) => `\uFEFF${a} \n\n  \n\t${b}\n${a}`],
  ])("ids on stdin may come with %s", (_, list) => {
    const { stdout } = world.run(["delete", "-", "--dry-run", "--json"], {
      input: list(ids.below, ids.thread),
    });
    expectNames(namesOf(JSON.parse(stdout).sessions), "below thread");
  });

  test("an empty stdin, or a filter that matches nothing, succeeds with nothing", () => {
    for (const selection of [["-"], ["-", "--tool", "codex"], ["--project", "/nowhere"]])
      expect(world.json("delete", ...selection)).toMatchObject({ sessions: [], erased: true });
  });

  test.each([
    [[], 2, "nothing is selected"],
    [["--ignore-missing", "--with-copies"], 2, "nothing is selected"],
    [["--project", ""], 2, "--project is empty"],
    [["--all", "--contains", " "], 2, "--contains is empty"],
    [["--all", "--contains-file", "/dev/null"], 2, "contains filter is empty"],
    [["--all", "--contains-file", "missing.txt"], 2, "cannot read --contains-file"],
    [["--project", "--all"], 2, "--project needs a value"],
    [["--all", "--projekt", "/srv/app"], 2, "unknown option --projekt"],
    [["--all", "--dryrun"], 2, "unknown option --dryrun"],
    [["--all", "--dry-run=false"], 2, "takes no value"],
    [["--all", "1"], 2, "not both"],
    [["--tool", "codex", "--tool", "claude_code"], 2, "more than once"],
    [["--tool", "claude"], 2, "unknown tool"],
    [["--older-than", "90"], 2, "is not an age"],
    [["--to", "2026-02-30"], 2, "is not a date"],
    [["--from", "2026-03-02", "--to", "2026-03-01"], 2, "is after"],
    [["1", ""], 2, "an id is empty"],
    [["1", "9999"], 1, "unknown session id: 9999"],
    [["01"], 1, "unknown session id: 01"],
    [["agent-o"], 1, "unknown session id"],
  ])("%j is refused", (selection, code, reason) => {
    expect(world.run(["delete", "--yes", ...selection])).toMatchObject({
      code,
      stderr: expect.stringContaining(reason),
    });
    expect(world.sessions()).toHaveLength(Object.keys(ids).length);
  });

  test("--dry-run does not swallow the id after it", () => {
    const { id } = summaryOf(world, ids.below);
    expect(world.json("delete", "--yes", "--dry-run", id)).toMatchObject({
      dry_run: true,
      sessions: [{ id }],
    });
    expect(summaryOf(world, ids.below)).toBeDefined();
  });

  test("text in UTF-16 is refused, where it would pass for not found", () => {
    for (const start of ["", "\uFEFF"]) {
      const file = world.write(join(world.home, "text"), Buffer.from(`${start}agent 007`, "utf16le"));
      expect(world.run(["delete", "--contains-file", file])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("UTF-8"),
      });
    }
  });
});

describe("an id", () => {
  test("that is a number names the local id, shown by its title, and not a source id that starts with it", () => {
    const world = new World();
    addSession(world, "The first one");
    world.ok("sync");
    world.claude("1abcdef0-0000", claude.exchange("Another"));
    expect(world.ok("delete", "1", "--dry-run")).toMatch(
      /^Delete 1 session.*\n {2}1 {2}2026-03-10 {2}The first one\nIn/,
    );
  });

  test("that could name two sessions is refused, even with --ignore-missing", () => {
    const world = new World();
    addSession(world);
    world.ok("sync");
    for (const id of ["1", "session-10", "session-11"]) world.claude(id, claude.exchange("Hello"));
    for (const value of ["session-1", "1"])
      expect(world.run(["delete", value, "--yes", "--ignore-missing"]).stderr).toContain(
        "could name sessions",
      );
    expect(world.sessions()).toHaveLength(4);
  });

  test("of a deleted session does not name another when the command is run again", () => {
    const world = new World();
    for (const id of ["session-1", "session-10", "019d1234-aaaa"]) world.claude(id, claude.exchange("Hello"));
    remove(world, "session-1", "019d1234");
    world.claude("019d1234-bbbb", claude.exchange("Hello"));
    expect(world.run(["delete", "session-1", "--yes"]).code).toBe(1);
    expect(world.run(["delete", "019d1234", "--yes"]).code).toBe(2);
    expect(world.sourceIds()).toEqual(["019d1234-bbbb", "session-10"]);
  });
});

describe("--contains", () => {
  test("selects the session that holds the text, wherever it is stored", () => {
    const world = new World();
    const [parent, spilling, rewritten, broken, growing] = [1, 2, 3, 4, 5].map(() => addSession(world));
    world.subagent(parent.id, "a1", claude.exchange("hunter2"));
    writeSpill(world, spilling.id, "out.txt", "hunter2");
    world.append(rewritten.path, claude.exchange("hunter2"));
    world.append(broken.path, ['{"broken": "hunter2']);
    world.append(growing.path, '{"half written": "hunter2');
    expect(world.run(["sync"]).code).toBe(3);
    world.claude(rewritten.id, claude.exchange("Redacted"));
    expect(selected(world, "--contains", "hunter2")).toEqual(
      sorted(subagentId("a1", parent.id), spilling.id, rewritten.id, broken.id, growing.id),
    );
  });

  test("takes a file's text without its closing newline, and with either kind of line end", () => {
    const world = new World();
    const holders = ["first\nsecond", "first\r\nsecond"].map((text) => addSession(world, `(${text})`).id);
    addSession(world, "first second");
    for (const text of ["first\nsecond\n", "\uFEFFfirst\r\nsecond\r\n", "\rfirst\rsecond\r \r"])
      expect(selected(world, "--contains-file", world.write(join(world.home, "text"), text))).toEqual(
        holders.sort(),
      );
  });

  test("keeps a file's stray spaces, and warns of them", () => {
    const world = new World();
    addSession(world, "hunter2");
    const file = world.write(join(world.home, "text"), "hunter2 \n");
    expect(world.run(["delete", "--contains-file", file]).stderr).toMatch(
      /^warning: .* has spaces.*\nNothing to delete/,
    );
  });

  test("finds text that starts in one block of an output and ends in the next", () => {
    const world = new World();
    const { id } = addSession(world);
    writeSpill(world, id, "out.txt", `${"x".repeat(BLOCK_BYTES - 8)}first\nsecond\n`);
    expect(selected(world, "--contains", "first\nsecond")).toEqual([id]);
  });
});
