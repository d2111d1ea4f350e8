import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openInProcess } from "../support/in-process.ts";
import {
  addSession,
  holdersOf,
  move,
  remove,
  sorted,
  subagentId,
  summaryOf,
  tombstones,
} from "../support/lifecycle.ts";
import { claude, codex, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

function deletedSession() {
  const world = new World();
  const session = addSession(world, "walrus");
  remove(world, session.id);
  return { world, ...session };
}

function deletedThread() {
  const world = new World();
  const [id, turn] = [newId(), codex.turn("walrus")];
  const path = world.codex(id, [codex.header(id), ...turn]);
  remove(world, id);
  return { world, id, turn, path };
}

const secondTurn = (prompt) => codex.turn(prompt, "Done.", { number: 2 });

describe("a deleted file", () => {
  const renamed = (path) => join(dirname(path), `${newId()}.jsonl`);

  test.each([
    ["stays where it is", (path) => path],
    ["is renamed", (path) => move(path, renamed(path))],
    ["moves to another project", (path) => move(path, path.replace("-srv-app", "-srv-other"))],
    ["turns up as a copy", (path) => move(path, path.replace(".jsonl", " (1).jsonl"))],
  ])("that %s, and grows, stays deleted", (_, relocate) => {
    const { world, id, path } = deletedSession();
    const now = relocate(path);
    expect(world.sessions()).toEqual([]);
    world.append(now, claude.exchange("narwhal", "Done.", { sessionId: id }));
    expect(world.sessions()).toEqual([]);
    expect([world.filesHolding("walrus"), world.filesHolding("narwhal")]).toEqual([[], []]);
  });

  test.each(["original", "resume"])(
    "that is renamed stays deleted when it is the %s of a stored session",
    (which) => {
      const world = new World();
      const [original, id] = [addSession(world), newId()];
      const resume = { id, path: world.claude(id, [...original.records, ...claude.exchange("Go on")]) };
      const [gone, left] = which === "original" ? [original, resume] : [resume, original];
      remove(world, gone.id);
      copyFileSync(gone.path, renamed(gone.path));
      expect(world.sourceIds()).toEqual([left.id]);
    },
  );

  test("of a subagent stays deleted in a renamed folder", () => {
    const world = new World();
    const { id } = addSession(world);
    const path = world.subagent(id, "a1", claude.exchange("walrus"));
    remove(world, id);
    move(path, path.replace(id, `${id} (1)`));
    expect(world.sessions()).toEqual([]);
  });

  test("of Codex stays deleted when Codex archives it, and compresses it", () => {
    const { world, path } = deletedThread();
    const archived = move(path, join(world.codexDir, "archived_sessions", basename(path)));
    expect(world.sessions()).toEqual([]);
    world.write(`${archived}.zst`, zstdCompressSync(readFileSync(archived)));
    rmSync(archived);
    expect(world.sessions()).toEqual([]);
    expect(world.json("tombstones", "ls")).toMatchObject([{ source_path: `${archived}.zst` }]);
  });

  test("stays deleted when a sync had read it before the deletion", async () => {
    const world = new World();
    const { id, path } = addSession(world, "walrus");
    const { archive, sync } = await openInProcess(world);
    await sync();
    world.append(path, claude.exchange("narwhal"));
    const write = archive.write.bind(archive);
    archive.write = (work) => {
      archive.write = write;
      remove(world, id, "--no-sync");
      return write(work);
    };
    await sync();
    expect([world.sessions(), tombstones(world)]).toEqual([[], [id]]);
    expect(world.filesHolding("narwhal")).toEqual([]);
  });
});

describe("a later resume or fork", () => {
  function expectOwnRecordsOnly(world, id, tokens) {
    expect(summaryOf(world, id)).toMatchObject({
      is_partial: true,
      title: "Go on",
      total_input_tokens: tokens,
    });
    expect(holdersOf(world, "walrus")).toEqual([]);
    world.ok("db", "check");
  }

  test.each([
    ["the same ids", (_, records) => records],
    ["new ids that point back", claude.forkOf],
  ])("with %s holds its own records only, as it grows", (_, copy) => {
    const { world, id, records } = deletedSession();
    const [later, title] = [newId(), { type: "custom-title", customTitle: "walrus plans" }];
    const queued = { type: "queue-operation", content: "walrus" };
    const summary = { type: "summary", summary: "walrus", leafUuid: records[1].uuid };
    const path = world.claude(later, [queued, ...copy(id, records), title]);
    expect(world.sessions()).toEqual([]);
    world.append(path, claude.exchange("Go on", "Done.", { sessionId: later }));
    expectOwnRecordsOnly(world, later, 10);
    const recap = claude.user("Earlier the user said walrus", { isCompactSummary: true });
    world.append(path, [title, summary, recap, ...claude.exchange("More")]);
    expectOwnRecordsOnly(world, later, 20);
  });

  test("of a fork holds its own records only, whichever is read first", () => {
    const { world, id, records } = deletedSession();
    const [first, second] = [newId(), newId()];
    const fork = [...claude.forkOf(id, records), ...claude.exchange("Go on")];
    world.claude(second, [...claude.forkOf(first, fork), ...claude.exchange("More")]);
    world.claude(first, fork);
    expectOwnRecordsOnly(world, first, 10);
    expect(summaryOf(world, second)).toMatchObject({ is_partial: true, message_count: 4 });
  });

  test("of a Codex thread holds its own turns only, though it repeats a token total and a compaction quotes the others", () => {
    const { world, id, turn } = deletedThread();
    const fork = newId();
    const compacted = codex.line("compacted", { message: "", replacement_history: [turn[2].payload] });
    const header = codex.header(fork, { forked_from_id: id });
    world.codex(fork, [
      header,
      codex.header(id),
      ...turn,
      ...secondTurn("Go on").toSpliced(3, 0, turn[4]),
      compacted,
    ]);
    expectOwnRecordsOnly(world, fork, 100);
  });

  test("leaves out what the deleted file gained after it moved", () => {
    const { world, id, path, records } = deletedSession();
    const [later, gained] = [newId(), claude.exchange("walrus again", "Done.", { sessionId: id })];
    world.append(move(path, path.replace("-srv-app", "-srv-other")), gained);
    world.claude(later, [...records, ...gained, ...claude.exchange("Go on")]);
    expectOwnRecordsOnly(world, later, 10);
  });

  test("is not the only way: an original that arrives after its only copy was deleted is partial too", () => {
    const world = new World();
    const [original, fork, records] = [newId(), newId(), claude.exchange("walrus")];
    world.claude(fork, claude.forkOf(original, records));
    remove(world, fork);
    world.claude(original, [...records, ...claude.exchange("Go on")]);
    expectOwnRecordsOnly(world, original, 10);
  });
});

test("a shared boilerplate record, prompt or message id does not make a copy", () => {
  const world = new World();
  const boilerplate = claude.user("Caveat", { isMeta: true });
  const [first, second] = [newId(), newId()];
  const write = (id) =>
    world.claude(id, [boilerplate, claude.user("ok"), claude.assistant("Hi", { id: "msg_mock_001" })]);
  write(first);
  remove(world, first);
  const path = write(second);
  expect(world.sessions()).toMatchObject([{ is_partial: false, total_input_tokens: 10 }]);
  expect(world.ok("export", second, "--as", "jsonl")).toBe(readFileSync(path, "utf8"));
});

describe("a late child", () => {
  function deletedSubagent(records) {
    const world = new World();
    const { id: root } = addSession(world);
    world.subagent(root, "a1", records);
    remove(world, subagentId("a1", root));
    return { world, root, parent: subagentId("a1", root), child: subagentId("a2", root) };
  }

  test("of a deleted session is never stored, in either layout", () => {
    const { world, id } = deletedSession();
    world.subagent(id, "a1", claude.exchange("narwhal"), { sidecar: { description: "narwhal" } });
    world.claude("agent-a2", claude.exchange("narwhal", "Done.", { sessionId: id }));
    expect(world.sessions()).toEqual([]);
    expect(tombstones(world)).toEqual(sorted(id, subagentId("a1", id), subagentId("a2", id)));
    expect(world.filesHolding("narwhal")).toEqual([]);
  });

  test.each([
    ["its parent's name", () => claude.exchange("Go"), { parentAgentId: "a1" }],
    ["its parent's call", () => [claude.call("call-1", "Task", {})], { toolUseId: "call-1" }],
    ["its parent's result", () => claude.spawn("call-1", "a2"), undefined],
  ])("linked by %s is never stored, and is lifted with that parent", (_, records, sidecar) => {
    const { world, root, parent, child } = deletedSubagent(records());
    world.subagent(root, "a2", claude.exchange("narwhal"), { sidecar });
    expect(world.json("sync")).toMatchObject({ ingested: 0, inherited: [] });
    expect(world.sourceIds()).toEqual([root]);
    world.ok("tombstones", "lift", parent);
    expect(world.sourceIds()).toEqual(sorted(root, parent, child));
  });

  test("is an ordinary session until its sidecar links it, and is then erased and reported", () => {
    const { world, root, parent, child } = deletedSubagent([claude.call("call-1", "Task", {})]);
    const path = world.subagent(root, "a2", claude.exchange("narwhal"));
    const { id } = summaryOf(world, child);
    world.write(path.replace(".jsonl", ".meta.json"), JSON.stringify({ toolUseId: "call-1" }));
    expect(world.run(["sync"]).stderr).toContain(
      `Erased 1 session found to descend from a deleted one (ids ${id})`,
    );
    expect([world.sourceIds(), world.filesHolding("narwhal")]).toEqual([[root], []]);
    world.ok("tombstones", "lift", parent);
    expect(world.sourceIds()).toEqual(sorted(root, parent, child));
  });

  test("of Codex is erased when the thread between it and a deleted one arrives", () => {
    const { world, id } = deletedThread();
    const [child, grandchild] = [newId(), newId()];
    world.codex(grandchild, [codex.childHeader(grandchild, child), ...codex.turn("narwhal")]);
    const stored = summaryOf(world, grandchild);
    world.codex(child, [codex.childHeader(child, id), ...codex.turn("Go")]);
    expect(world.json("sync")).toMatchObject({ ingested: 0, inherited: [stored.id], erased: true });
    expect([world.sessions(), world.filesHolding("narwhal")]).toEqual([[], []]);
  });
});

describe("a lift", () => {
  test("brings back the session and what went with it, under new ids, and fills in a partial resume", () => {
    const { world, id, records } = deletedSession();
    const resume = newId();
    world.subagent(id, "a1", claude.exchange("Go"));
    world.claude(resume, [...records, ...claude.exchange("Go on")]);
    world.ok("sync");
    expect(world.json("tombstones", "lift", id, "--dry-run").sessions).toHaveLength(2);
    expect(tombstones(world)).toHaveLength(2);
    world.ok("tombstones", "lift", id.slice(0, 8));
    expect(holdersOf(world, "walrus")).toEqual(sorted(id, resume));
    expect(summaryOf(world, resume)).toMatchObject({
      is_partial: false,
      message_count: 4,
      total_input_tokens: 10,
    });
    expect(summaryOf(world, id)).toMatchObject({
      id: expect.toSatisfy((local) => local > 1),
      subagent_count: 1,
    });
    expect(tombstones(world)).toEqual([]);
  });

  test("of a partial resume does not bring back its deleted original", () => {
    const { world, records } = deletedSession();
    const resume = newId();
    const path = world.claude(resume, [...records, ...claude.exchange("Go on")]);
    remove(world, resume);
    world.append(path, claude.exchange("More"));
    world.ok("sync");
    world.ok("tombstones", "lift", resume);
    expect(world.sessions()).toMatchObject([{ is_partial: true, message_count: 4 }]);
  });

  test("leaves a subagent that was deleted by itself, and refuses a child whose parent stays deleted", () => {
    const world = new World();
    const { id } = addSession(world);
    world.subagent(id, "a1", claude.exchange("Go"));
    remove(world, subagentId("a1", id));
    remove(world, id);
    expect(world.run(["tombstones", "lift", subagentId("a1", id)])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`the parent ${id} is deleted too`),
    });
    world.ok("tombstones", "lift", id);
    expect(world.sourceIds()).toEqual([id]);
  });

  test("changes nothing if one id is unknown, and says when a source is gone", () => {
    const { world, id, path } = deletedSession();
    expect(world.run(["tombstones", "lift", id, "no-such-session"]).code).toBe(1);
    expect(tombstones(world)).toEqual([id]);
    rmSync(path);
    const { stderr } = world.run(["tombstones", "lift", "-"], { input: world.ok("tombstones", "ls", "-q") });
    expect(stderr).toContain(`no longer where they were:\n  ${path}`);
  });
});
