// Where the runtimes bring their own parts: threads, zstd, hashing, Unicode tables and start-up.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { claude, codex, jsonl, newId } from "../support/records.ts";
import { DENO_PERMISSIONS, ROOT } from "../support/runtimes.ts";
import { bareWorld, shippedRuntimes } from "../support/shipped.ts";

const runtimes = shippedRuntimes();

describe.each(Object.entries(runtimes))("%s", (_, { command }) => {
  test("a first sync that is large enough for the worker thread stores everything", () => {
    const world = bareWorld(command);
    const paths = ["alpaca", "bison", "caribou"].map((word) => {
      const replies = Array.from({ length: 40 }, (_, at) => claude.assistant(`step ${at} `.repeat(5000)));
      return world.claude(newId(), [claude.user("Count"), ...replies, claude.assistant(`The ${word}`)]);
    });
    const sources = paths.map((path) => readFileSync(path, "utf8"));
    expect(sources.join("").length).toBeGreaterThan(4 << 20);
    expect(world.json("sync")).toMatchObject({ ingested: 3, failed: 0 });
    const [{ session_id }] = world.json("search", "bison");
    expect(world.ok("export", session_id, "--as", "jsonl") === sources[1]).toBe(true);
    expect(world.json("db", "check").ok).toBe(true);
  });

  test("a compressed rollout is read", () => {
    const world = bareWorld(command);
    const id = newId();
    const rollout = jsonl([codex.header(id), ...codex.turn("Packed away")]);
    const name = `rollout-2026-03-10T12-00-00-${id}.jsonl.zst`;
    world.write(join(world.codexDir, "archived_sessions", name), zstdCompressSync(rollout));
    expect(world.sessions()).toMatchObject([{ source_session_id: id, title: "Packed away" }]);
    expect(world.ok("export", id, "--as", "jsonl")).toBe(rollout);
  });

  test("with no folder named, the agents' own are read", () => {
    const world = bareWorld(command);
    world.env = { HOME: world.home, XDG_DATA_HOME: join(world.home, "data"), DENO_NO_UPDATE_CHECK: "1" };
    world.claudeDir = join(world.home, ".claude", "projects");
    world.claude(newId(), claude.exchange("At home"));
    expect(world.json("sync")).toMatchObject({ ingested: 1, failed: 0 });
  });

  test("on a terminal, delete asks and hears the answer", async () => {
    const world = bareWorld(command);
    world.claude(newId(), claude.exchange("Ask first"));
    const child = Bun.spawn([...command, "delete", "--all"], {
      cwd: world.home,
      env: world.env,
      terminal: { data: (terminal, bytes) => Buffer.from(bytes).includes("[y/N]") && terminal.write("y\r") },
    });
    expect(await child.exited).toBe(0);
    child.terminal.close();
    expect(world.sessions()).toEqual([]);
  });

  test("the current folder's .env and the user's language change nothing", () => {
    const world = bareWorld(command);
    world.claude(newId(), claude.exchange("Größe der 日本語 Datei"));
    world.write(join(world.home, ".env"), "DECANT_NO_SYNC=1\n");
    const { code, stdout } = world.run(["ls"], { env: { LANG: "de_DE.UTF-8", LC_ALL: "de_DE.UTF-8" } });
    expect([code, stdout]).toEqual([0, "1\tclaude_code\tGröße der 日本語 Datei\n"]);
  });
});

// The index forgets only the exact terms that it is handed, and tombstones match by hash.
test.each([
  ["binary", "deno"],
  ["deno", "binary"],
])("what the %s runtime stored, %s erases, and it stays out", (writer, eraser) => {
  const world = bareWorld(runtimes[writer].command);
  const [doomed, kept] = [newId(), newId()];
  const words = ["zymurgy", "ǅungla", "İstanbulspor", "ΣΊΣΥΦΟΣ", "秘密の合言葉", "quokkaCamelCase", "👩‍🚀"];
  const records = claude.exchange(words.join(" "), "A lone \ud800 surrogate and a \0 before xylophone");
  world.claude(doomed, records);
  // Enough that the index is edited, not rebuilt.
  const filler = Array.from({ length: 200 }, (_, at) => claude.exchange(`Filler number${at} `.repeat(50)));
  world.claude(kept, filler.flat());
  world.ok("sync");
  expect(world.filesHolding("zymurgy")).not.toEqual([]);

  world.runtime = runtimes[eraser].command;
  expect(world.json("search", "秘密の合言葉")).not.toEqual([]);
  expect(world.json("delete", doomed, "--yes").erased).toBe(true);
  expect(world.json("db", "check")).toMatchObject({ ok: true });

  world.runtime = runtimes[writer].command;
  world.claude(newId(), claude.forkOf(doomed, records));
  expect(world.sourceIds()).toEqual([kept]);
  for (const word of [...words, "xylophone", "quokka", "stanbulspor"])
    expect(world.filesHolding(word), word).toEqual([]);
});

test("the manual gives the permissions that these tests run with", () => {
  const manual = readFileSync(join(ROOT, "docs", "installing.md"), "utf8").replaceAll("'", "");
  for (const flag of DENO_PERMISSIONS) expect(manual).toContain(flag);
});
