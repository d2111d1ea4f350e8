// What `delete` and `session rm` ask, print and exit with.
import { rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { addSession, namesOf, remove, subagentId, summaryOf } from "../support/lifecycle.ts";
import { claude } from "../support/records.ts";
import { World } from "../support/world.ts";

function family() {
  const world = new World();
  const root = addSession(world, "Plan the \u001b[31mwalrus");
  world.ok("sync");
  const childPath = world.subagent(
    root.id,
    "a1",
    claude.exchange("Go", "Done.", { timestamp: "2026-03-12T09:00:00Z" }),
  );
  world.ok("sync");
  return { world, root, childPath };
}

test("the plan gives counts, size, dates and projects, and says what can never come back", () => {
  const { world, childPath } = family();
  rmSync(childPath);
  const { stdout, stderr } = world.run(["delete", "1", "--dry-run"]);
  expect(stdout.split("\n")).toEqual([
    expect.stringMatching(
      /^Delete 2 sessions \(1 of them a subagent\), [\d.]+ k?B, 2026-03-10 to 2026-03-12:$/i,
    ),
    expect.stringMatching(/^ {2}1 {2}2026-03-10 {2}Plan the .*walrus$/),
    "  2  2026-03-12  (subagent) Go",
    "In 1 project:",
    "  /srv/app (2)",
    "No source file is left for these, so they can never be brought back:",
    "  2  2026-03-12  (subagent) Go",
    "",
  ]);
  expect(stdout).not.toContain("\u001b");
  expect(stderr).toBe("Dry run: nothing was changed.\n");
});

test("the closing message says what was erased, which files still hold it, and what a vacuum frees", () => {
  const { world, root, childPath } = family();
  rmSync(childPath);
  const { stdout, stderr } = world.run(["delete", "1", "--yes"]);
  expect([stdout, ...stderr.split("\n")]).toEqual([
    "",
    "Deleted and erased 2 sessions (1 of them a subagent) from the archive.",
    "Decant never changes an agent's files. These still hold the text:",
    `  ${root.path}`,
    expect.stringContaining("`decant db vacuum` would give"),
    "",
  ]);
});

test("a dry run prints the JSON of the real run", () => {
  const { world, root, childPath } = family();
  const sessions = [root.id, subagentId("a1", root.id)].map((id, at) => ({
    id: at + 1,
    tool: "claude_code",
    source_session_id: id,
  }));
  const common = { action: "delete", sessions, copies_in: [], sources_remaining: [root.path, childPath] };
  expect(remove(world, "1", "--dry-run")).toEqual({ ...common, dry_run: true, erased: false });
  expect(remove(world, "1")).toEqual({ ...common, dry_run: false, erased: true });
});

test("without a terminal it needs --yes, and a piped answer is no answer", () => {
  const { world } = family();
  const { code, stderr } = world.run(["delete", "1"], { input: "y\n" });
  expect(code).toBe(2);
  expect(stderr).toMatch(/^Delete 2 sessions.*add --yes to go ahead\n$/s);
  expect(world.sessions()).toHaveLength(2);
});

test("with a reader on the log it exits 4, as does a retry, and the next command finishes the erasure", async () => {
  const { world } = family();
  const client = createClient({ url: pathToFileURL(world.db).href });
  onTestFinished(() => client.close());
  const reading = await client.transaction("deferred");
  await reading.execute("select count(*) from session");
  const { code, stdout, stderr } = world.run(["delete", "1", "--yes", "--json"]);
  expect([code, JSON.parse(stdout).erased]).toEqual([4, false]);
  expect(stderr).toMatch(/^Deleted 2 sessions.*not yet erased/s);
  expect(world.filesHolding("walrus")).not.toEqual([]);
  expect(world.run(["delete", "1", "--ignore-missing"]).code).toBe(4);
  await reading.commit();
  expect(world.sessions("--no-sync")).toEqual([]);
  expect(world.filesHolding("walrus")).toEqual([]);
});

describe("on a terminal", () => {
  /** Runs a shell line until it asks. The function it returns types an answer, and gives the exit code. */
  async function untilAsked(world, line) {
    let screen = "";
    const shell = Bun.spawn(["sh", "-c", line, ...world.runtime], {
      env: world.env,
      terminal: { data: (_, bytes) => (screen += Buffer.from(bytes)) },
    });
    onTestFinished(() => shell.kill());
    await vi.waitFor(() => expect(screen).toMatch(/walrus.*for good\? \[y\/N\] $/s), { timeout: 60_000 });
    return (answer) => {
      shell.terminal.write(answer);
      return shell.exited;
    };
  }

  test.each([
    ['"$0" delete 1', "y\n", 0],
    ['"$0" delete 1', "\n", 2],
    ['"$0" delete 1', "yesterday\n", 2],
    ['"$0" delete 1', "\u0004", 2],
    ['echo 1 | "$0" delete -', "YES\n", 0],
    ['echo 1 | "$0" delete -', "n\n", 2],
  ])("%s, answered with %j, exits %i", async (line, typed, code) => {
    const { world } = family();
    const answer = await untilAsked(world, line);
    expect(await answer(typed)).toBe(code);
    expect(world.sessions()).toHaveLength(code === 0 ? 0 : 2);
  });

  test("a match that is synced while it asks is not deleted, and a new child is", async () => {
    const { world, root } = family();
    const answer = await untilAsked(world, '"$0" delete --project /srv/app');
    const later = addSession(world);
    world.subagent(root.id, "a2", claude.exchange("Go"));
    expect(world.json("sync").ingested).toBe(2);
    expect(await answer("y\n")).toBe(0);
    expect(world.sourceIds()).toEqual([later.id]);
  });

  test("a session that is deleted elsewhere while it asks does not stop the rest", async () => {
    const { world, root } = family();
    addSession(world);
    const answer = await untilAsked(world, '"$0" delete --all');
    remove(world, root.id);
    expect(await answer("y\n")).toBe(0);
    expect(world.sessions()).toEqual([]);
  });
});

describe("session rm", () => {
  const rm = (world, ...args) => {
    const { code, stdout } = world.run(["session", "rm", ...args, "--json"]);
    return { code, ...JSON.parse(stdout) };
  };

  test("needs --yes only for a session with descendants", () => {
    const { world } = family();
    const facts = { session_id: 1, descendants: 1 };
    expect(rm(world, 1, "--dry-run")).toEqual({ code: 0, deleted: false, ...facts, dry_run: true });
    expect(rm(world, 1)).toEqual({
      code: 2,
      deleted: false,
      ...facts,
      error: expect.stringContaining("--yes"),
    });
    expect(rm(world, 1, "--yes")).toEqual({ code: 0, deleted: true, ...facts, erased: true });
    const { id } = summaryOf(world, addSession(world).id);
    expect(rm(world, id)).toMatchObject({ code: 0, deleted: true, descendants: 0 });
    expect(namesOf(world.sessions())).toEqual([]);
  });

  test("does not sync first, and reports an unknown id in its JSON", () => {
    const world = new World();
    addSession(world);
    expect(rm(world, 1)).toEqual({ code: 1, deleted: false, session_id: 1, error: "unknown session id: 1" });
  });
});

test("quoted ids on stdin are ids, and --ignore-missing says what it passed over", () => {
  const world = new World();
  const [first, second] = [addSession(world).id, addSession(world).id];
  const input = `"${first}"\r\n${second}\tclaude_code\r\n`;
  const { code, stderr } = world.run(["delete", "-", "--yes", "--ignore-missing"], { input });
  expect([code, world.sourceIds()]).toEqual([0, [second]]);
  expect(stderr).toContain(`Passed over 1 unknown id: ${second} claude_code`);
});
