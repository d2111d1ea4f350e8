import { expect, test } from "vitest";
import { addSession, namesOf, selected, sorted, subagentId, summaryOf } from "../support/lifecycle.ts";
import { claude, codex, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

const visible = (world) => namesOf(world.json("ls", "--include-subagents"));
const marks = async (world) => namesOf(await world.sql("select * from session_user_state"));

function family() {
  const world = new World();
  const { id: root } = addSession(world, "walrus");
  world.subagent(root, "a1", claude.exchange("walrus"));
  world.subagent(root, "a2", claude.exchange("walrus"), { sidecar: { parentAgentId: "a1" } });
  return { world, root, child: subagentId("a1", root), grandchild: subagentId("a2", root) };
}

test.each([["an id"], ["--all"], ["--contains", "walrus"]])(
  "archiving by %s hides a tree with one mark",
  async (...how) => {
    const { world, root, child, grandchild } = family();
    const result = world.json("archive", ...(how[0] === "an id" ? [root] : how));
    expect(Object.keys(result)).toEqual(["action", "dry_run", "sessions"]);
    expect(namesOf(result.sessions)).toEqual(sorted(root, child, grandchild));
    expect(await marks(world)).toEqual([root]);
    expect(visible(world)).toEqual([]);
  },
);

test("statistics and search leave an archived session out, and a read by id does not", () => {
  const { world, root, child } = family();
  expect(world.json("search", "walrus")).not.toEqual([]);
  world.ok("archive", root);
  expect(world.json("search", "walrus")).toEqual([]);
  expect(world.json("stats").input_tokens).toBe(0);
  expect(world.json("stats", "--include-archived").input_tokens).toBe(30);
  expect(world.json("show", child).summary).toMatchObject({ user_state: null, is_user_archived: true });
});

test("a child that arrives later is hidden, and shown again with its parent", async () => {
  const world = new World();
  const [parent, child] = [newId(), newId()];
  world.codex(parent, [codex.header(parent), ...codex.turn("one")]);
  world.ok("archive", parent);
  world.codex(child, [codex.childHeader(child, parent), ...codex.turn("two")]);
  expect(visible(world)).toEqual([]);
  world.ok("unarchive", parent);
  expect(visible(world)).toEqual(sorted(parent, child));
  expect(await marks(world)).toEqual([]);
});

test("a child's own mark outlasts its parent's", () => {
  const { world, root, child } = family();
  world.ok("archive", child);
  world.ok("archive", root);
  expect(world.run(["unarchive", root]).stderr).toMatch(/Unarchived 1 session\.\nStill hidden.*2 sessions/);
  expect(visible(world)).toEqual([root]);
  world.ok("unarchive", "--all");
  expect(visible(world)).toHaveLength(3);
});

test("an archived session goes on growing, and a dry run marks nothing", async () => {
  const world = new World();
  const { id, path } = addSession(world);
  expect(world.json("archive", id, "--dry-run")).toMatchObject({ action: "archive", dry_run: true });
  expect(await marks(world)).toEqual([]);
  world.ok("archive", id);
  world.append(path, claude.exchange("More"));
  expect(summaryOf(world, id)).toMatchObject({ message_count: 4, user_state: "archived" });
});

test("--archived judges top-level sessions, like any other filter", () => {
  const { world, root, child } = family();
  world.ok("archive", child);
  expect(selected(world, "--archived")).toEqual([]);
  world.ok("archive", root);
  expect(selected(world, "--archived")).toHaveLength(3);
});
