// Sources that shrink, change or vanish.
import { readFileSync, rmSync, statSync, truncateSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { asText, exportedFiles, textsOf } from "../support/contents.ts";
import { claude, jsonl } from "../support/records.ts";
import { World } from "../support/world.ts";

const PLACE = "claude/projects/-srv-app/s.jsonl";
const [A, B, C] = ["alpha", "bravo", "delta"].map((word) => jsonl([claude.assistant(word)]));

/** Syncs after each state of one file. Null removes it. */
function syncedThrough(...states) {
  const world = new World();
  const path = world.claude("s", []);
  for (const state of states) {
    if (state === null) rmSync(path);
    else world.write(path, state);
    world.ok("sync");
  }
  return world;
}

test.each([
  ["truncated", [A + B, A], [A + B]],
  ["cut in the middle of a line", [A + B, A + B.slice(0, 20)], [A + B]],
  ["emptied", [A + B, ""], [A + B]],
  ["removed", [A + B, null], [A + B]],
  ["removed and restored", [A + B, null, A + B], [A + B]],
  ["replaced by an older copy that then catches up", [A, A + B, A, A + B + C], [A + B + C]],
  ["truncated and regrown", [A + B, A + C], [A + C, A + B]],
  ["rewritten without a line", [A + B + C, A + C], [A + C, A + B + C]],
  ["rewritten twice", [A, B, C + A], [C + A, A, B]],
  ["rewritten and put back", [A + B, A + C, A + B], [A + B, A + C]],
])("a source that is %s loses nothing and doubles nothing", (_, states, [current, ...superseded]) => {
  const world = syncedThrough(...states);
  const words = ["alpha", "bravo", "delta"].filter((word) => states.join().includes(word));
  expect(textsOf(world, 1)).toEqual(words);
  for (const word of words) expect(world.json("search", word)).toHaveLength(1);
  expect(world.json("stats")).toMatchObject({ sessions: 1, input_tokens: 10 * words.length });
  expect(world.ok("export", 1, "--as", "jsonl")).toBe(current);
  expect(asText(exportedFiles(world))).toEqual({
    [PLACE]: current,
    ...Object.fromEntries(superseded.map((text, at) => [`superseded/${at + 1}/${PLACE}`, text])),
  });
});

test("a change that keeps the size and the time is noticed", () => {
  const world = new World();
  const path = world.claude("s", []);
  for (const text of [A, B]) {
    utimesSync(world.write(path, text), 1000, 1000);
    world.ok("sync");
  }
  expect(A).toHaveLength(B.length);
  expect(textsOf(world, 1)).toEqual(["alpha", "bravo"]);
});

describe("the last line", () => {
  test("is no error while half written, and is read when complete", () => {
    const world = syncedThrough(A + B.slice(0, 30));
    expect(textsOf(world, 1)).toEqual(["alpha"]);
    expect(world.ok("export", 1, "--as", "jsonl")).toBe(A + B.slice(0, 30));
    world.append(`${world.claudeDir}/-srv-app/s.jsonl`, B.slice(30));
    expect(world.json("sync").issues).toBe(0);
    expect(textsOf(world, 1)).toEqual(["alpha", "bravo"]);
    expect(asText(exportedFiles(world))).toEqual({ [PLACE]: A + B });
  });

  test("is stored without a newline, and only once when the newline comes", () => {
    expect(textsOf(syncedThrough(A + B.trim()), 1)).toEqual(["alpha", "bravo"]);
    const world = syncedThrough(A + B.trim(), A + B + C);
    expect(textsOf(world, 1)).toEqual(["alpha", "bravo", "delta"]);
    expect(asText(exportedFiles(world))).toEqual({ [PLACE]: A + B + C });
  });
});

test("a large file that drops its last line and regrows past its old size keeps both endings", () => {
  const world = new World();
  const filler = Array.from({ length: 90 }, () => ({ type: "progress", data: "x".repeat(100_000) }));
  const path = world.write(world.claude("s", []), A + jsonl(filler) + B);
  world.ok("sync");
  truncateSync(path, statSync(path).size - B.length);
  world.append(path, C + jsonl(filler.slice(0, 1)));
  expect(textsOf(world, 1)).toEqual(["alpha", "bravo", "delta"]);
  expect(exportedFiles(world)[PLACE].equals(readFileSync(path))).toBe(true);
});

test("a call is the same call after a tool has sorted the keys of its input", () => {
  const world = new World();
  const call = claude.call("toolu_1", "Edit", { old_string: "a", file_path: "/srv/app/x" });
  world.claude("s", [call]);
  world.ok("sync");
  call.message.content[0].input = { file_path: "/srv/app/x", old_string: "a" };
  world.claude("s", [call]);
  expect(world.json("stats")).toMatchObject({ messages: 1, tool_calls: 1 });
});
