// What a deletion takes, and what it leaves.
import { cpSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  addSession,
  holdersOf,
  namesOf,
  remove,
  selected,
  sorted,
  spillingCall,
  subagentId,
  summaryOf,
  tombstones,
  writeSpill,
} from "../support/lifecycle.ts";
import { claude, codex, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

test("a subtree goes, its tombstones are found by path and not by session id, and its sources are unchanged", async () => {
  const world = new World();
  const root = newId();
  const paths = [
    world.claude(root, claude.spawn("call-1", "a1")),
    world.subagent(root, "a1", claude.exchange("Go")),
  ];
  const states = () => paths.map((path) => [readFileSync(path, "utf8"), statSync(path).ctimeMs]);
  const [before, { id }] = [states(), summaryOf(world, root)];

  expect(remove(world, id).sources_remaining).toEqual(paths.toSorted());
  expect(world.json("sync").ingested).toBe(0);
  expect(world.sessions()).toEqual([]);
  expect(await world.sql("select * from ingest_source where session_id = ?", [id])).toEqual([]);
  for (const path of paths) {
    expect(await world.sql("select session_id, status from ingest_source where path = ?", [path])).toEqual([
      { session_id: null, status: "skipped_deleted" },
    ]);
  }
  expect(
    await world.sql("select tool, source_session_id as id, state from session_user_state order by 1, 2"),
  ).toEqual([
    { tool: "__decant_internal_claude_spawn__", id: JSON.stringify([root, "call-1"]), state: "deleted" },
    ...sorted(root, subagentId("a1", root)).map((id) => ({ tool: "claude_code", id, state: "deleted" })),
  ]);
  expect(states()).toEqual(before);
  expect(world.run(["show", root]).code).toBe(1);
  world.ok("db", "check");
});

test("the only session of a project takes the project with it", async () => {
  const world = new World();
  const [id, cwd] = [newId(), "/clients/zanzibar"];
  world.claude(id, [claude.call("c1", "Read", { file_path: `${cwd}/a.ts` }, { cwd })], {
    project: "-clients-zanzibar",
  });
  addSession(world);
  remove(world, id);
  expect(world.json("project", "ls").map(({ path }) => path)).toEqual(["/srv/app"]);
  const places = [];
  for (const { name } of await world.sql(
    "select name from sqlite_schema where type = 'table' and rootpage > 0",
  )) {
    for (const row of await world.sql(`select * from "${name}"`))
      places.push(
        ...Object.keys(row).flatMap((key) => (String(row[key]).includes("zanzibar") ? `${name}.${key}` : [])),
      );
  }
  expect(places.sort()).toEqual(["ingest_source.path", "tombstone.source_path"]);
});

test("the id of the newest session is not given to the next", () => {
  const world = new World();
  const { id } = summaryOf(world, addSession(world).id);
  remove(world, id);
  const next = addSession(world);
  expect(world.run(["delete", id, "--yes"])).toMatchObject({
    code: 1,
    stderr: `error: unknown session id: ${id}\n`,
  });
  expect(world.sourceIds()).toEqual([next.id]);
});

test("two sessions' subagents of one name have separate states", () => {
  const world = new World();
  const roots = [addSession(world).id, addSession(world).id];
  const paths = roots.map((root) => world.subagent(root, "a1", claude.exchange("Go")));
  remove(world, subagentId("a1", roots[0]));
  for (const path of paths) world.append(path, claude.exchange("More"));
  expect(world.sourceIds()).toEqual(sorted(...roots, subagentId("a1", roots[1])));
  expect(summaryOf(world, subagentId("a1", roots[1]))).toMatchObject({
    message_count: 4,
    is_user_archived: false,
  });
});

describe("copies that are stored already", () => {
  function resumed() {
    const world = new World();
    const [original, resume] = [addSession(world, "walrus"), newId()];
    world.claude(resume, [...original.records, ...claude.exchange("Go on")]);
    return { world, original: original.id, resume };
  }

  test("an archived resume stays whole, takes over the tokens, and is named in the plan", () => {
    const { world, original, resume } = resumed();
    world.ok("archive", resume);
    const before = summaryOf(world, resume);
    expect(before.total_input_tokens).toBe(10);
    expect(world.ok("delete", original, "--dry-run")).toMatch(new RegExp(`hold copies.*\\n +${before.id} `));
    expect(remove(world, original).copies_in).toEqual([before.id]);
    expect(summaryOf(world, resume)).toMatchObject({
      message_count: 4,
      total_input_tokens: 20,
      is_partial: false,
    });
  });

  test("the original stays whole, and goes on growing, when its resume is deleted", () => {
    const { world, original, resume } = resumed();
    remove(world, resume);
    world.append(join(world.claudeDir, "-srv-app", `${original}.jsonl`), claude.exchange("More"));
    expect(world.sessions()).toMatchObject([{ message_count: 4, total_input_tokens: 20, is_partial: false }]);
  });

  test("--with-copies takes the resume too", () => {
    const { world, original, resume } = resumed();
    const result = remove(world, original, "--with-copies");
    expect([namesOf(result.sessions), result.copies_in]).toEqual([sorted(original, resume), []]);
    expect(holdersOf(world, "walrus")).toEqual([]);
  });

  test("--with-copies never climbs to a parent, which the plan names", () => {
    const world = new World();
    const [parent, child, sibling, history] = [newId(), newId(), newId(), codex.turn("one")];
    world.codex(parent, [codex.header(parent), ...history]);
    for (const id of [child, sibling])
      world.codex(id, [
        codex.childHeader(id, parent),
        ...history,
        ...codex.turn("two", "Done.", { number: 2 }),
      ]);
    expect(selected(world, child, "--with-copies")).toEqual([child]);
    expect(world.ok("delete", child, "--dry-run")).toContain("These parents stay");
  });

  test("a subagent stays with the original when a fork that repeats its call is deleted", () => {
    const world = new World();
    const [original, fork, records] = [newId(), newId(), claude.spawn("call-1", "a1")];
    world.claude(original, records);
    world.claude(fork, [...claude.forkOf(original, records), ...claude.exchange("Other way")]);
    const path = world.subagent(original, "a1", claude.exchange("Go"), { sidecar: { toolUseId: "call-1" } });
    expect(namesOf(remove(world, fork).sessions)).toEqual([fork]);
    world.append(path, claude.exchange("More"));
    expect(summaryOf(world, subagentId("a1", original))).toMatchObject({
      message_count: 4,
      parent_session_id: summaryOf(world, original).id,
    });
  });

  test("a subagent that was copied into another session's folder stays when its first root is deleted", () => {
    const world = new World();
    const [first, second] = [addSession(world).id, addSession(world).id];
    world.subagent(first, "a1", claude.exchange("Go"));
    const folderOf = (root) => join(world.claudeDir, "-srv-app", root);
    cpSync(folderOf(first), folderOf(second), { recursive: true });
    remove(world, first);
    world.append(join(folderOf(second), "subagents", "agent-a1.jsonl"), claude.exchange("More"));
    expect(summaryOf(world, subagentId("a1", second)).message_count).toBe(4);
  });
});

describe("side files", () => {
  function family(records) {
    const world = new World();
    const { id: root } = addSession(world);
    const path = world.subagent(root, "a1", records, { sidecar: { description: "narwhal" } });
    return { world, root, path, child: subagentId("a1", root) };
  }

  test.each([
    ["its result", "b7.txt", spillingCall("call-1", "b7.txt")],
    ["its call's id", "call-1.txt", [claude.call("call-1", "Bash", {}), claude.result("call-1", "Saved")]],
  ])("an output named by %s goes with its subagent, and stays out", (_, name, records) => {
    const { world, root, path, child } = family(records);
    const spill = writeSpill(world, root, name, "walrus");
    expect(holdersOf(world, "walrus")).toEqual([child]);
    const sidecar = path.replace(".jsonl", ".meta.json");
    expect(remove(world, child).sources_remaining).toEqual(sorted(path, sidecar, spill));
    for (const file of [spill, sidecar]) world.append(file, " ");
    expect([holdersOf(world, "walrus"), holdersOf(world, "narwhal")]).toEqual([[], []]);
    world.ok("tombstones", "lift", child);
    expect([holdersOf(world, "walrus"), holdersOf(world, "narwhal")]).toEqual([[child], [child]]);
  });

  test("an output that is saved before its result is written waits for it", () => {
    const [call, result] = spillingCall("call-1", "b7.txt");
    const { world, root, path, child } = family([call]);
    writeSpill(world, root, "b7.txt", "walrus");
    world.ok("sync");
    world.append(path, [result]);
    expect(holdersOf(world, "walrus")).toEqual([child]);
  });

  test("the root's own outputs are still stored after a subagent is deleted", () => {
    const { world, root, child } = family(claude.exchange("Go"));
    remove(world, child);
    writeSpill(world, root, "b8.txt", "walrus");
    world.ok("sync");
    world.append(join(world.claudeDir, "-srv-app", `${root}.jsonl`), spillingCall("call-2", "b8.txt"));
    expect(holdersOf(world, "walrus")).toEqual([root]);
  });
});

describe("titles that other files hold", () => {
  const summaryFor = ({ records }) => ({
    type: "summary",
    summary: "Walrus plans",
    leafUuid: records[1].uuid,
  });

  test.each([
    ["another session", () => claude.exchange("Other")],
    ["a file of summaries", () => []],
  ])("one in %s is no longer shown or indexed", async (_, rest) => {
    const world = new World();
    const named = addSession(world);
    const holder = world.claude(newId(), [summaryFor(named), ...rest()]);
    expect(summaryOf(world, named.id).title).toBe("Walrus plans");
    remove(world, named.id);
    world.append(holder, [summaryFor(named)]);
    expect(world.json("search", "walrus")).toEqual([]);
    expect(world.ok("ls")).not.toContain("Walrus");
    expect(await world.sql("select * from title_hint")).toEqual([]);
  });

  test("one that the deleted file held leaves the session it named", () => {
    const world = new World();
    const [named, holder] = [addSession(world, "Hello"), newId()];
    world.claude(holder, [summaryFor(named), ...claude.exchange("Other")]);
    remove(world, holder);
    expect(summaryOf(world, named.id).title).toBe("Hello");
    expect(world.filesHolding("walrus")).toEqual([]);
  });

  test("one in Codex's list of titles is not read again", () => {
    const world = new World();
    const id = newId();
    world.codex(id, [codex.header(id), ...codex.turn("one")]);
    const list = world.write(join(world.codexDir, "session_index.jsonl"), [
      { id, thread_name: "Walrus plans" },
    ]);
    expect(namesOf(remove(world, "--contains", "Walrus").sessions)).toEqual([id]);
    utimesSync(list, 1, 1);
    world.ok("sync");
    expect(world.filesHolding("walrus")).toEqual([]);
    expect(tombstones(world)).toEqual([id]);
  });
});
