import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder, textsIn } from "../support/contents.ts";
import { claude, codex } from "../support/records.ts";
import { World } from "../support/world.ts";

test("a long session is the same whole, in pages and exported", () => {
  const world = new World();
  const texts = Array.from({ length: 1200 }, (_, at) => `${at} ${"x".repeat(600)}`);
  world.claude(
    "s",
    texts.map((text, at) => claude.assistant(text, { id: `m${Math.floor(at / 7)}` })),
  );
  const whole = world.json("show", 1);
  expect(textsIn(whole)).toEqual(texts);
  expect(whole.messages.reduce((sum, one) => sum + one.output_tokens, 0)).toBe(
    whole.summary.total_output_tokens,
  );
  expect(world.ok("export", 1, "--as", "json")).toBe(`${JSON.stringify(whole, null, 2)}\n`);
  for (const offset of [0, 333, 1100, 5000]) {
    const page = world.json("show", 1, "--offset", offset, "--limit", 100);
    expect(page).toMatchObject({
      message_offset: offset,
      message_limit: 100,
      has_more_messages: offset < 1100,
    });
    expect(page.messages).toEqual(whole.messages.slice(offset, offset + 100));
  }
});

test("ids and project names that hold ../ stay inside the export's folder", () => {
  const world = new World();
  const escaping = { sessionId: "../../../escaped", cwd: "/srv/../../escaped" };
  world.write(join(world.claudeDir, "p", "agent-a1.jsonl"), claude.exchange("One", "A", escaping));
  world.write(join(world.claudeDir, "..a", "...jsonl"), claude.exchange("Two", "B", escaping));
  world.codex("x", [codex.header("../../../escaped"), ...codex.turn("Three")]);
  world.ok("sync");
  const before = Object.keys(filesUnder(world.home));
  for (const format of ["md", "json", "jsonl"])
    world.ok("export", "--all", "--include-subagents", "--as", format, "--out", "a/b/c/out");
  const added = Object.keys(filesUnder(world.home)).filter(
    (path) => !before.includes(path) && !path.startsWith("data/"),
  );
  expect(added.map((path) => path.slice(0, 10))).toEqual(Array(9).fill("a/b/c/out/"));
});

test("exports are private, and subagents are written on request", () => {
  const world = new World();
  world.claude("parent-session", claude.exchange("One"));
  world.ok("sync");
  world.subagent("parent-session", "a1", claude.exchange("Dig"));
  const out = join(world.home, "out");
  world.ok("export", "--all", "--out", out);
  expect(readdirSync(out)).toEqual(["1.md"]);
  expect([out, join(out, "1.md")].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  world.ok("export", "--all", "--out", out, "--json", "--include-subagents");
  expect(readdirSync(out).sort()).toEqual(["1.json", "1.md", "2.json"]);
});

test("an export never writes into the agents' folders, not even through a link", () => {
  const world = new World();
  world.claude("s", claude.exchange("One"));
  symlinkSync(world.home, join(world.home, "link"));
  for (const out of [world.home, "link"])
    expect(world.run(["export", "--all", "--as", "jsonl", "--out", out])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("where an agent keeps"),
    });
});

test("the resume command is safe to paste into a shell", () => {
  const world = new World();
  world.claude("a b", [claude.user("One", { cwd: "/srv/it's $(here)" })]);
  expect(world.json("show", 1).resume_command).toBe("cd '/srv/it'\\''s $(here)' && claude --resume 'a b'");
});

test("never replaces a file that was synced from another folder", () => {
  const world = new World();
  const path = world.write(join(world.home, "old/claude/projects/-srv-app/s.jsonl"), claude.exchange("Hi"));
  world.ok("sync", "--path", "old");
  world.append(path, claude.exchange("not synced yet"));
  symlinkSync(join(world.home, "old"), join(world.home, "link"));
  for (const out of ["old", "link"]) {
    expect(world.run(["export", "--all", "--as", "jsonl", "--out", out])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`would replace ${path}`),
    });
  }
  expect(readFileSync(path, "utf8")).toContain("not synced yet");
  for (const _ of ["first", "again"]) world.ok("export", "--all", "--as", "jsonl", "--out", "copy");
  expect(world.run(["export", "1", "--out", path]).stderr).toContain("is a file; --out takes a folder");
});

test("prints a rollout once, though an older copy lies beside it under another name", () => {
  const world = new World();
  const records = [codex.header("t"), ...codex.turn("one"), ...codex.turn("two", "Done.", { number: 2 })];
  const path = world.codex("t", records);
  world.write(path.replace(".jsonl", " (1).jsonl"), records.slice(0, 6));
  expect(world.ok("export", "t", "--as", "jsonl")).toBe(readFileSync(path, "utf8"));
});
