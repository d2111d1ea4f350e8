import { existsSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openArchive } from "../../src/db/open.ts";
import { DecantError } from "../../src/errors.ts";
import { checkArchive } from "../../src/query/check.ts";
import { exportState } from "../../src/transfer/export.ts";
import { applyImport, previewImport } from "../../src/transfer/import.ts";
import { formatState, MAX_STATE_BYTES, parseState } from "../../src/transfer/state-file.ts";
import { stateFile } from "../support/machines.ts";
import { claude, daysAgo, START } from "../support/records.ts";
import { World } from "../support/world.ts";

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);

const mark = { tool: "codex", source_session_id: "one", state: "archived", at: START };
const grave = {
  tool: "codex",
  source_session_id: "two",
  at: START,
  keys: ["abcdefghijkl"],
  spawn_ids: ["x"],
};
const rule = {
  action: "delete",
  filters: { project: ["/srv"], older_than: "9d" },
  state: "added",
  at: START,
};
const withFilters = (filters) => ({ rules: [{ ...rule, filters }] });

test.each([
  [{ format: "other" }, /not a file that `decant state export` wrote/],
  [{ version: 2 }, /version 2, from a newer Decant/],
  [{ marks: Array(100_001).fill(0) }, /more than 100,000 entries/],
  [{ tombstone: [] }, /Unrecognized key: "tombstone"/],
  [{ marks: [mark, { ...mark, tool: "other" }] }, /marks\[1\]\.tool/],
  [{ marks: [{ ...mark, at: "10/03/2026" }] }, /marks\[0\]\.at: expected a time/],
  [{ marks: [{ ...mark, at: daysAgo(-3) }] }, /in the future/],
  [{ marks: [mark], tombstones: [{ ...grave, source_session_id: "one" }] }, /codex one is listed twice/],
  [{ tombstones: [{ ...grave, keys: ["some text"] }] }, /keys: expected a list of fingerprints/],
  [withFilters({ contains: "text" }), /Unrecognized key: "contains"/],
  [withFilters({ project: [] }), /project filter is empty/],
  [withFilters({ project: ["."] }), /absolute folders/],
  [withFilters({ archived: false }), /filters\.archived/],
  [withFilters({ older_than: "soon" }), /"soon" is not an age/],
  [withFilters({ project: Array(501).fill("/srv") }), /more than 500 rules/],
])("refuses bad file %#", (lists, message) => {
  const world = new World();
  const { code, stderr } = world.run(["state", "import", stateFile(world, lists), "--yes"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(existsSync(world.db)).toBe(false);
});

test("refuses what is missing, a folder, a transcript or too large, and quotes none of it", () => {
  const world = new World();
  const large = world.write(join(world.home, "large.json"), "");
  truncateSync(large, MAX_STATE_BYTES + 1);
  const cases = [
    ["missing.json", /no such file/],
    [world.home, /directory/],
    [world.write(join(world.home, "notes.txt"), "quokkaword"), /not whole JSON/],
    [large, /larger than 32.0 MB/],
    [world.write(join(world.home, "deep.json"), "[".repeat(3e6)), /more than 100,000 entries/],
  ];
  for (const [path, message] of cases) {
    const { code, stderr } = world.run(["state", "import", path, "--yes"]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(stderr).not.toContain("quokkaword");
  }
});

test("reads a byte order mark, a time with an offset, and as many rules as it allows", () => {
  const world = new World();
  world.claude("stored", claude.exchange("hello"));
  const rules = Array.from({ length: 500 }, (_, n) => ({ ...rule, filters: { project: [`/é${n}`] } }));
  const marks = [{ ...mark, at: "2026-03-10T14:00:00+02:00" }];
  const text = JSON.stringify({ format: "decant-state", version: 1, marks, rules });
  world.ok("state", "import", world.write(join(world.home, "state.json"), `\uFEFF${text}\r\n`), "--yes");
  expect(JSON.parse(world.ok("state", "export")).marks).toMatchObject([mark]);
  expect(world.json("sync").ingested).toBe(1);
});

const parse = (text) => parseState(Buffer.from(text), "FILE");

test("a mangled file is read back as it says, or refused with one short line", () => {
  const whole = { format: "decant-state", version: 1, marks: [mark], tombstones: [grave], rules: [rule] };
  const text = JSON.stringify(whole);
  const places = [];
  JSON.stringify(whole, (_, value) => places.push(value) && value);
  const replaced = fc
    .tuple(fc.constantFrom(...places), fc.jsonValue({ stringUnit: "binary" }))
    .map(([place, other]) => {
      let isDone = false;
      return JSON.stringify(whole, (_, value) => {
        if (isDone || value !== place) return value;
        isDone = true;
        return other;
      });
    });
  const spliced = fc
    .tuple(fc.nat(text.length), fc.nat(4), fc.string({ maxLength: 3 }))
    .map(([at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut));
  const property = fc.property(fc.oneof(replaced, spliced, fc.uint8Array()), (input) => {
    let state: unknown;
    try {
      state = parse(input);
    } catch (error) {
      expect(error).toBeInstanceOf(DecantError);
      expect(error.message).toMatch(
        /^cannot import FILE: (it |its |marks|tombstones|rules|spawn_ids|version|codex)/,
      );
      return void expect(error.message.length).toBeLessThan(400);
    }
    expect(parse(formatState(state))).toEqual(state);
  });
  fc.assert(property, { seed: SEED, numRuns: 1500 * SCALE });
});

test("any valid file is applied as previewed, leaves a sound archive, and is no news the second time", async () => {
  const roots = ["r1", "r2", "r3"];
  const ids = [...roots, ...roots.map((root) => `agent-a@${root}`), 'it\'s "odd" %'];
  const id = fc.constantFrom(...ids);
  const at = fc.integer({ min: 1, max: 4 }).map((day) => `2026-04-0${day}T00:00:00.000Z`);
  const common = { tool: fc.constant("claude_code"), source_session_id: id, at };
  const marks = fc.record({ ...common, state: fc.constantFrom("archived", "unarchived", "lifted") });
  const graves = fc.record({
    ...common,
    parent_source_id: fc.option(id),
    with_parent: fc.boolean(),
    resumable: fc.boolean(),
    resumed: fc.boolean(),
  });
  const rules = fc.record({
    action: fc.constantFrom("archive", "delete", "keep"),
    filters: fc.constantFrom({ project: ["/r1"] }, { project: ["/r2"], older_than: "1d" }),
    state: fc.constantFrom("added", "removed"),
    at,
  });
  const files = fc
    .tuple(
      fc.uniqueArray(fc.oneof(marks, graves), { selector: (one) => one.source_session_id }),
      fc.uniqueArray(rules, { selector: (one) => JSON.stringify([one.action, one.filters]), maxLength: 2 }),
    )
    .map(([entries, rules]) => {
      const { marks = [], tombstones = [] } = Object.groupBy(entries, (one) =>
        one.state ? "marks" : "tombstones",
      );
      return parse(formatState({ marks, tombstones, rules }));
    });

  const world = new World();
  for (const root of roots) {
    world.claude(root, claude.exchange(root, "Done.", { cwd: `/${root}` }));
    world.subagent(root, "a", claude.exchange("child"));
  }
  world.ok("sync");
  let runs = 0;
  const property = fc.asyncProperty(fc.array(files, { minLength: 1, maxLength: 3 }), async (states) => {
    const path = join(world.home, `copy-${++runs}.db`);
    world.ok("db", "backup", path);
    const archive = await openArchive(path);
    for (const state of states) {
      const before = await archive.read(exportState);
      const preview = await previewImport(archive, state);
      expect(await archive.read(exportState)).toEqual(before);
      const { plan } = await applyImport(archive, state, preview);
      expect([plan.delete, plan.archive]).toEqual([preview.delete, preview.archive]);
      expect(await checkArchive(archive)).toEqual({ ok: true, problems: [] });
      const again = await previewImport(archive, state);
      expect([again.delete.sessions, again.archive.sessions, again.unarchive.sessions]).toEqual([[], [], []]);
      const own = await previewImport(archive, parse(formatState(await archive.read(exportState))));
      expect([...Object.values(own.changes), own.delete.sessions].flat()).toEqual([]);
    }
    archive.close();
    // The client frees its native memory only after a collection and a turn of the event loop.
    Bun.gc(true);
    await new Promise(setImmediate);
  });
  await fc.assert(property, { seed: SEED, numRuns: 15 * SCALE });
});
