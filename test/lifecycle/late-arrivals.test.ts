import { join } from "node:path";
import { expect, it } from "vitest";
import { claude, codex, daysAgo, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

it("an output that was stored before its subagent goes with that subagent", () => {
  const world = new World();
  world.claude("root", claude.exchange("Go"));
  const saved = (name, text) =>
    world.write(join(world.claudeDir, "-srv-app", "root", "tool-results", name), text);
  const stray = saved("toolu_1.txt", "zebraoutput");
  saved("other.txt", "rootoutput");
  world.ok("sync");
  world.subagent("root", "a1", [claude.call("toolu_1", "Bash", {}), claude.result("toolu_1", "preview")]);

  expect(world.json("delete", "agent-a1@root", "--yes").sources_remaining).toContain(stray);

  world.append(stray, " and more");
  expect(world.sourceIds("--contains", "zebraoutput")).toEqual([]);
  expect(world.filesHolding("zebraoutput")).toEqual([]);
  expect(world.json("search", "rootoutput")).toHaveLength(1);
  expect(world.json("db", "check").problems).toEqual([]);
});

it("a plan names a fork of a fork, which --with-copies would add", () => {
  const world = new World();
  const first = claude.exchange("zebra");
  const second = claude.forkOf("a", first);
  for (const [id, records] of Object.entries({ a: first, b: second, c: claude.forkOf("b", second) }))
    world.claude(id, records);
  const ids = Object.fromEntries(world.sessions().map((one) => [one.source_session_id, one.id]));
  expect(world.json("delete", "a", "--dry-run").copies_in).toEqual([ids.b, ids.c].sort());
});

it("subagents that are resumed with their parent after an age rule keep their new records", () => {
  const world = new World();
  const [old, now] = [{ timestamp: daysAgo(100) }, { timestamp: daysAgo(0) }];
  const [parent, child] = [newId(), newId()];
  const spawn = claude.spawn("toolu_1", "a1").map((record) => ({ ...record, ...old }));
  const paths = [
    world.claude("root", spawn),
    world.subagent("root", "a1", claude.exchange("stale", "Done.", old), {
      sidecar: { toolUseId: "toolu_1" },
    }),
    world.codex(parent, [codex.header(parent, old), ...codex.turn("stale", "Done.", old)]),
    world.codex(child, [codex.childHeader(child, parent, old), ...codex.turn("stale", "Done.", old)]),
  ];
  world.ok("sync");
  world.ok("rules", "add", "delete", "--older-than", "30d", "--yes");
  expect(world.sourceIds()).toEqual([]);

  for (const path of paths) {
    world.append(
      path,
      path.includes("rollout")
        ? codex.turn("fresh", "Done.", { ...now, number: 2 })
        : [claude.user("fresh", now)],
    );
  }
  world.ok("sync");
  expect(world.sourceIds("--contains", "fresh")).toEqual(["agent-a1@root", child, parent, "root"].sort());
  expect(world.sourceIds("--contains", "stale")).toEqual([]);
  expect(world.json("db", "check").problems).toEqual([]);
});

it("a keep rule saves a session that has not been read yet, and a dry run buries none", () => {
  const world = new World();
  world.ok("rules", "add", "delete", "--project", "/srv", "--yes");
  world.claude("wanted", claude.exchange("Keep me"));
  world.ok("delete", "--all", "--dry-run");
  world.ok("rules", "add", "keep", "--project", "/srv/app", "--yes");
  expect(world.json("tombstones", "ls")).toEqual([]);
  expect(world.sourceIds()).toEqual(["wanted"]);
});
