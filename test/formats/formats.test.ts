// Each folder here holds an archive as a release wrote it, and is never changed afterwards:
// `archive.db.zst`, what that release printed and exported (`expected.json`, without costs, which
// follow the price data), and `deleted.jsonl`, the source of a session that was deleted from it.
import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { zstdDecompressSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { claude } from "../support/records.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { World } from "../support/world.ts";

const RELEASES = readdirSync(import.meta.dirname).filter((name) => /^\d+\.\d+\.\d+$/.test(name));

it("the first release's archive is among them", () => expect(RELEASES).toContain("0.1.0"));

describe.each(RELEASES)("an archive of %s", (release) => {
  const read = (name) => readFileSync(join(import.meta.dirname, release, name));
  const expected = JSON.parse(read("expected.json"));

  function open(runtime = RUNTIMES.binary) {
    const world = new World({ runtime });
    world.write(world.db, zstdDecompressSync(read("archive.db.zst")));
    return world;
  }

  it("still shows its sessions, marks, tombstones and rules", () => {
    const world = open();
    expect(world.json("db", "check").problems).toEqual([]);
    for (const [command, output] of Object.entries(expected.outputs)) {
      expect(world.json(...command.split(" ")), command).toMatchObject(output);
    }
  });

  it.each(Object.keys(RUNTIMES))("gives every file back byte for byte (%s)", (runtime) => {
    const world = open(RUNTIMES[runtime]);
    const out = join(world.home, "out");
    const { files } = world.json("export", "--all", "--as", "jsonl", "--out", out);
    const sums = files.map((path) => [relative(out, path), hash("sha256", readFileSync(path))]);
    expect(Object.fromEntries(sums)).toEqual(expected.files);
  });

  it("still keeps out what was deleted or excluded", () => {
    const world = open();
    const before = world.sourceIds();
    const deleted = read("deleted.jsonl");
    const folder = join(world.claudeDir, "-srv-app");
    world.write(join(folder, "deleted.jsonl"), deleted);
    world.subagent("deleted", "a1", claude.exchange("A late child"));
    world.append(world.write(join(folder, "resume.jsonl"), deleted), [
      claude.user("Only this is new", { uuid: "new-1", sessionId: "resume" }),
    ]);
    world.claude("client", [claude.user("Excluded by a rule", { uuid: "new-2", cwd: "/srv/clients/acme" })]);
    world.ok("sync");
    expect(world.sourceIds()).toEqual([...before, "resume"].sort());
    expect(world.json("show", "resume").summary).toMatchObject({ is_partial: true, message_count: 1 });
    expect(world.sourceIds("--contains", "walruses")).toEqual([]);
  });

  it("can still be erased from", () => {
    const world = open();
    expect(world.filesHolding("narwhals")).not.toEqual([]);
    world.ok("delete", "spilled", "--yes");
    expect(world.filesHolding("narwhals")).toEqual([]);
    expect(world.json("db", "check").problems).toEqual([]);
  });
});
