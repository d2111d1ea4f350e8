import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { exportedFiles, textsOf } from "../support/contents.ts";
import { openInProcess } from "../support/in-process.ts";
import { claude, codex, jsonl, newId } from "../support/records.ts";
import { World } from "../support/world.ts";

const line = (text) => JSON.stringify(claude.user(text));

function withGoodSession() {
  const world = new World();
  return { world, folder: dirname(world.claude("good", claude.exchange("Fine"))) };
}

test("a BOM, CRLF, blank lines, NULs and bad UTF-8 cost no record, and a broken line is reported once", () => {
  const world = new World();
  const bytes = Buffer.concat([
    Buffer.from(
      `\uFEFF${line("one")}\r\n\n  \r\n\0\0\0${line("two")}\n{"type":"user","mess\n${line("nul\0 three")}\n`,
    ),
    Buffer.from(`${line("four \xff\xfe five")}\n`, "latin1"),
  ]);
  const path = world.write(world.claude("s", []), bytes);
  const first = world.run(["sync"]);
  expect(first.code).toBe(3);
  expect(first.stderr.match(/warning: .*/g)).toEqual([`warning: ${path}:5: not a JSON record`]);
  expect(textsOf(world, 1)).toEqual(["one", "two", "nul\0 three", "four \uFFFD\uFFFD five"]);
  for (const word of ["three", "five"]) expect(world.json("search", word)).toHaveLength(1);
  expect(Object.values(exportedFiles(world))).toEqual([bytes]);

  world.append(path, `${line("six")}\n`);
  expect(world.json("sync").issues).toBe(0);
  world.write(path, Buffer.concat([Buffer.from(`${line("zero")}\n`), bytes]));
  expect(world.json("sync").issues).toBe(0);
  expect(world.sessions()).toMatchObject([{ ingest_issue_count: 1, message_count: 6 }]);
});

test("a line of many blocks' size is one message, and comes back whole", () => {
  const { world } = withGoodSession();
  const image = { type: "image", source: { media_type: "image/png", data: "QUJD".repeat(1 << 20) } };
  const path = world.claude("large", [
    claude.user([image, { type: "text", text: "walrus" }]),
    claude.assistant("Seen"),
  ]);
  expect(world.json("search", "walrus")).toHaveLength(1);
  expect(exportedFiles(world)["claude/projects/-srv-app/large.jsonl"].equals(readFileSync(path))).toBe(true);
  expect(world.sourceIds()).toEqual(["good", "large"]);
});

test("JSON nested 10,000 deep is stored, found, shown and deleted", () => {
  const { world } = withGoodSession();
  const deep = `${'{"a":['.repeat(5000)}"walrus"${"]}".repeat(5000)}`;
  world.write(world.claude("deep", []), jsonl([claude.call("c1", "Bash", "DEEP")]).replace('"DEEP"', deep));
  const [{ session_id }] = world.json("search", "walrus");
  expect(world.ok("show", session_id)).toContain("Bash");
  expect(world.json("show", session_id).messages).toHaveLength(1);
  world.ok("delete", "--contains", "walrus", "--yes");
  expect(world.sourceIds()).toEqual(["good"]);
});

test("a line past the size limit is reported by file, and the lines around it are read", () => {
  const { world } = withGoodSession();
  const path = world.claude("huge", [claude.user("before")]);
  truncateSync(path, 129 << 20);
  world.append(path, `\n${line("after")}\n`);
  const { code, stderr } = world.run(["sync"]);
  expect([code, stderr]).toEqual([3, expect.stringContaining(`${path}:2: longer than 128 MiB`)]);
  expect(world.sessions().map((one) => one.message_count)).toEqual([2, 2]);
});

test("dangling links, link loops, FIFOs and folders named like transcripts are passed over", () => {
  const { world, folder } = withGoodSession();
  symlinkSync("nowhere", join(folder, "dangling.jsonl"));
  symlinkSync("self.jsonl", join(folder, "self.jsonl"));
  symlinkSync("..", join(folder, "up"));
  mkdirSync(join(folder, "folder.jsonl"));
  world.write(join(folder, "agent-a1.jsonl"), claude.exchange("Dig", "Dug.", { sessionId: "good" }));
  execFileSync("mkfifo", [join(folder, "x.jsonl"), join(folder, "agent-a1.meta.json")]);
  expect(world.json("sync")).toMatchObject({ scanned: 2, ingested: 2, failed: 0 });
});

test("a file that is not valid zstd is reported, and the rest is synced", () => {
  const { world } = withGoodSession();
  const path = world.write(join(world.codexDir, "sessions", "rollout-x.jsonl.zst"), "not zstd");
  expect(world.run(["sync"])).toMatchObject({ code: 3, stderr: expect.stringContaining(path) });
  expect(world.sourceIds()).toEqual(["good"]);
});

// Permissions do not bind the superuser.
test.skipIf(process.getuid() === 0)("a file that may not be read is reported, and read once it may", () => {
  const { world } = withGoodSession();
  const path = world.claude("locked", claude.exchange("Secret"));
  chmodSync(path, 0);
  expect(world.run(["sync"])).toMatchObject({ code: 3, stderr: expect.stringContaining(path) });
  expect(world.sourceIds()).toEqual(["good"]);
  chmodSync(path, 0o600);
  expect(world.sourceIds()).toEqual(["good", "locked"]);
});

test("a file that is removed after it was found is passed over", async () => {
  const { world } = withGoodSession();
  const path = world.claude("fleeting", claude.exchange("Gone"));
  const { sync } = await openInProcess(world);
  // Files are found before the first await.
  const running = sync();
  rmSync(path);
  expect(await running).toMatchObject({ scanned: 2, ingested: 1, failed: 0 });
});

test("a folder that is reached by two paths, or copied from another machine, gives one session each", () => {
  const { world } = withGoodSession();
  const id = newId();
  world.subagent("good", "a1", claude.exchange("Dig"), { sidecar: { agentType: "Explore" } });
  world.codex(id, [codex.header(id), ...codex.turn("One")]);
  const [link, copy] = [join(world.home, "link"), join(world.home, "copy")];
  symlinkSync(world.claudeDir, link);
  cpSync(world.claudeDir, join(copy, "claude"), { recursive: true });
  cpSync(world.codexDir, join(copy, "codex"), { recursive: true });
  world.ok("sync", "--path", link, "--path", copy, "--path", world.claudeDir, "--path", world.codexDir);
  expect(world.sessions().map((one) => one.message_count)).toEqual([2, 2, 2]);
  expect(world.json("stats").input_tokens).toBe(120);
  expect(Object.keys(exportedFiles(world))).toHaveLength(4);
});

test.each([
  ["a cycle", 3, (ids, at) => ids.at(at - 1)],
  ["a chain 1,000 deep", 1000, (ids, at) => ids[at - 1]],
])("parents that form %s stop no command", (_, length, parentOf) => {
  const world = new World();
  const ids = Array.from({ length }, newId);
  for (const [at, id] of ids.entries()) {
    const parent = parentOf(ids, at);
    world.codex(id, [parent ? codex.childHeader(id, parent) : codex.header(id), ...codex.turn("walrus")]);
  }
  expect(world.json("stats").input_tokens).toBe(100 * length);
  expect(world.json("search", "walrus", "--limit", 0)).toHaveLength(length);
  expect(world.json("show", ids[0]).subagents).toHaveLength(1);
  expect(world.json("ls", "--older-than", "1h", "--include-subagents", "--limit", 0)).toHaveLength(length);
  expect(world.json("archive", ids[0]).sessions).toHaveLength(length);
  expect(world.json("search", "walrus")).toEqual([]);
  expect(world.json("delete", ids[0], "--yes").sessions).toHaveLength(length);
  expect(world.sessions()).toEqual([]);
});
