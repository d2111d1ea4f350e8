// What a command says when its answer could be taken for something else.
import { expect, it } from "vitest";
import { claude } from "../support/records.ts";
import { World } from "../support/world.ts";

function withOneSession() {
  const world = new World();
  world.claude("one", claude.exchange("the password is Zebra9"));
  return world;
}

it("a first listing says where it looked for transcripts", () => {
  const world = new World();
  expect(world.run(["ls"]).stderr).toContain(world.claudeDir);
  expect(withOneSession().run(["ls"]).stderr).toBe("");
});

it("a mistyped --db is not taken for an empty archive in silence", () => {
  const world = new World();
  expect(world.run(["db", "info", "--db", "typo.db"]).stderr).toContain("Created a new archive");
  expect(world.run(["db", "info", "--db", "typo.db"]).stderr).toBe("");
});

it("a search that was asked for archived sessions says that it left them out", () => {
  const world = withOneSession();
  world.ok("archive", "one");
  const { stdout, stderr } = world.run(["search", "Zebra9", "--include-archived"]);
  expect([stdout, stderr]).toEqual(["", expect.stringContaining("ls --include-archived --contains")]);
});

it("a search says that a mistyped flag was looked for", () => {
  expect(withOneSession().run(["search", "password", "--limt", "3"]).stderr).toContain(
    "--limt is not an option",
  );
});

it("a new rule names the matches that it leaves alone", () => {
  const world = withOneSession();
  world.ok("archive", "one");
  world.ok("unarchive", "one");
  expect(world.json("rules", "add", "delete", "--all", "--dry-run").kept).toEqual([1]);
  expect(world.run(["rules", "add", "delete", "--all", "--yes"]).stderr).toContain(
    "leave 1 matching session alone",
  );
});
