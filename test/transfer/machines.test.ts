import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { openArchive } from "../../src/db/open.ts";
import { applyImport, previewImport } from "../../src/transfer/import.ts";
import { carry, copySources, exportOf, idsIn, stateFile, twinOf } from "../support/machines.ts";
import { claude, codex, daysAgo, newId } from "../support/records.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { World } from "../support/world.ts";

const hidden = (world) => idsIn(world.sessions().filter((one) => one.is_user_archived));
const textOf = (world, id) => world.ok("export", id, "--as", "jsonl");

/** One session with a subagent, on two machines that have both stored it. */
function pair(fields = {}) {
  const [a, id] = [new World(), newId()];
  const spawn = claude.spawn("call1", "a1").map((record) => ({ ...record, ...fields }));
  const path = a.claude(id, [...claude.exchange("quokkaword", "Done.", fields), ...spawn]);
  a.subagent(id, "a1", claude.exchange("numbatword", "Done.", fields));
  const b = twinOf(a);
  for (const world of [a, b]) world.ok("sync");
  return { a, b, id, path, child: `agent-a1@${id}` };
}

describe("export", () => {
  test("holds no text or path, is private, and is the same each time", () => {
    const { a, id } = pair();
    a.ok("delete", id, "--yes");
    const path = exportOf(a);
    const text = readFileSync(path, "utf8");
    expect(text).not.toMatch(/quokka|numbat|srv|jsonl/);
    expect(JSON.parse(text).tombstones.map(({ keys }) => keys.length > 0)).toEqual([true, true]);
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(a.ok("state", "export")).toBe(text);
    a.ok("state", "export", "--out", path);
  });

  test("replaces no file but an earlier export", () => {
    const { a, id, path } = pair();
    const before = readFileSync(path, "utf8");
    for (const target of [a.db, path, a.home]) {
      const { code, stderr } = a.run(["state", "export", "--out", target]);
      expect([code, stderr]).toEqual([2, expect.stringContaining("is not a state file")]);
    }
    expect(textOf(a, id)).toBe(before);
    expect(readFileSync(path, "utf8")).toBe(before);
  });
});

describe("import", () => {
  test.each(Object.keys(RUNTIMES))("applies before the first sync, from a pipe, under %s", (runtime) => {
    const { a, id } = pair();
    const kept = newId();
    a.codex(kept, [codex.header(kept), ...codex.turn("kept")]);
    a.ok("delete", id, "--yes");
    a.ok("archive", kept);
    const fresh = new World({ runtime: RUNTIMES[runtime] });
    copySources(a, fresh);
    expect(fresh.run(["state", "import", "-", "--yes"], { input: a.ok("state", "export") }).code).toBe(0);
    expect(fresh.sessions("--no-sync")).toEqual([]);
    expect(fresh.sessions()).toMatchObject([{ source_session_id: kept, user_state: "archived" }]);
    expect(fresh.filesHolding("quokkaword")).toEqual([]);
    expect(fresh.ok("state", "export")).toBe(a.ok("state", "export"));
  });

  test("previews, asks, erases, and has nothing to do the second time", () => {
    const { a, b, id, child } = pair();
    a.ok("delete", id, "--yes");
    b.subagent(id, "only-here", claude.exchange("bilbyword"));
    const all = b.sourceIds();
    const [file, before] = [exportOf(a), b.ok("state", "export")];

    const dry = b.json("state", "import", file, "--dry-run");
    expect(idsIn(dry.delete.sessions)).toEqual(all);
    expect(idsIn(dry.changes.deleted)).toEqual([id, child].sort());
    expect(b.run(["state", "import", file])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Delete 3 sessions.*quokkaword.*--yes/s),
    });
    expect([b.sourceIds(), b.ok("state", "export")]).toEqual([all, before]);

    const done = b.json("state", "import", file, "--yes");
    expect(done).toMatchObject({ erased: true, delete: { sessions: dry.delete.sessions } });
    expect(b.sourceIds()).toEqual([]);
    for (const word of ["quokkaword", "numbatword", "bilbyword"]) expect(b.filesHolding(word)).toEqual([]);
    expect(b.run(["state", "import", file])).toMatchObject({ code: 0, stderr: "Nothing new to import.\n" });
    b.ok("db", "check");
  });

  test("exits 4 while a reader keeps the text in the WAL", async () => {
    const { a, b, id } = pair();
    a.ok("delete", id, "--yes");
    const client = createClient({ url: pathToFileURL(b.db).href });
    const reading = await client.transaction("read");
    await reading.execute("select count(*) from session");
    const { code, stdout } = b.run(["state", "import", exportOf(a), "--yes", "--json"]);
    reading.close();
    client.close();
    expect([code, JSON.parse(stdout).erased]).toEqual([4, false]);
    expect(b.sourceIds()).toEqual([]);
    expect(b.filesHolding("quokkaword")).toEqual([]);
  });

  test("deletes the stored child of a session that was never stored", () => {
    const [b, parent, child] = [new World(), newId(), newId()];
    b.codex(child, [codex.childHeader(child, parent), ...codex.turn("orphan")]);
    b.ok("sync");
    const file = stateFile(b, { tombstones: [{ tool: "codex", source_session_id: parent, at: daysAgo(1) }] });
    expect(idsIn(b.json("state", "import", file, "--dry-run").delete.sessions)).toEqual([child]);
    b.ok("state", "import", file, "--yes");
    expect(b.sourceIds()).toEqual([]);
  });

  test("keeps a deleted session's records out of a resume that only this machine has", () => {
    const [a, b, id, resume] = [new World(), new World(), newId(), newId()];
    const records = claude.exchange("quokkaword");
    a.claude(id, records);
    a.ok("delete", id, "--yes");
    b.claude(resume, [...records, ...claude.exchange("afterwards")]);
    carry(a, b);
    expect(b.sessions()).toMatchObject([{ source_session_id: resume, is_partial: true, message_count: 2 }]);
  });

  test.each(["stored", "lifted"])("a deleted fork cuts nothing out of an original that is %s", (how) => {
    const [a, original, fork] = [new World(), newId(), newId()];
    const records = claude.exchange("shared");
    const path = a.claude(original, records);
    a.claude(fork, [...records, ...claude.exchange("own")]);
    a.ok("delete", fork, "--yes");
    if (how === "lifted") {
      a.ok("delete", original, "--yes");
      a.ok("tombstones", "lift", original);
    }
    const b = twinOf(a);
    carry(a, b);
    expect(b.sourceIds()).toEqual([original]);
    expect(textOf(b, original)).toBe(readFileSync(path, "utf8"));
  });
});

describe("the latest change wins", () => {
  test("an unarchive travels, and an older file does not undo it", () => {
    const { a, b, id, child } = pair();
    a.ok("archive", id);
    const older = exportOf(a);
    expect(idsIn(carry(a, b).archive.sessions)).toEqual([id, child].sort());
    b.ok("unarchive", id);
    b.ok("state", "import", older, "--yes");
    expect(idsIn(carry(b, a).unarchive.sessions)).toEqual([id, child].sort());
    expect([hidden(a), hidden(b)]).toEqual([[], []]);
  });

  test("a lift travels, with the children that only the other machine has", () => {
    const { a, b, id } = pair();
    b.subagent(id, "only-here", claude.exchange("bilbyword"));
    const all = b.sourceIds();
    a.ok("delete", id, "--yes");
    const older = exportOf(a);
    a.ok("tombstones", "lift", id);
    b.ok("state", "import", older, "--yes");

    // Its tombstone is later than the lift, but only follows the parent's.
    a.subagent(id, "only-here", claude.exchange("bilbyword"));
    a.ok("sync");
    expect(carry(b, a).delete.sessions).toEqual([]);
    expect(idsIn(carry(a, b).changes.lifted)).toEqual(all);
    b.ok("state", "import", older, "--yes");
    expect([a.sourceIds(), b.sourceIds()]).toEqual([all, all]);
  });

  test("a deletion after a lift travels, and the lift does not undo it", () => {
    const { a, b, id } = pair();
    a.ok("delete", id, "--yes");
    a.ok("tombstones", "lift", id);
    b.ok("delete", id, "--yes");
    carry(a, b);
    carry(b, a);
    expect([a.sourceIds(), b.sourceIds()]).toEqual([[], []]);
  });

  test("an archive mark after a deletion wins on both machines", () => {
    const { a, b, id, child } = pair();
    a.ok("delete", id, "--yes");
    b.ok("archive", id);
    carry(a, b);
    carry(b, a);
    expect([hidden(a), hidden(b)]).toEqual([[id, child].sort(), [id, child].sort()]);
  });

  test("an archive rule's mark does not undo a deletion", () => {
    const { a, b, id } = pair();
    a.ok("delete", id, "--yes");
    b.ok("rules", "add", "archive", "--all", "--yes");
    carry(b, a);
    carry(a, b);
    expect([a.sourceIds(), b.sourceIds()]).toEqual([[], []]);
  });

  test("a mark on a child does not bring it back without its parent", () => {
    const { a, b, id, child } = pair();
    a.ok("delete", id, "--yes");
    b.ok("archive", child);
    expect(carry(b, a).changes).toMatchObject({ lifted: [], archived: [] });
    carry(a, b);
    expect([a.sourceIds(), b.sourceIds()]).toEqual([[], []]);
    expect(carry(b, a).changes.lifted).toEqual([]);
  });
});

describe("rules", () => {
  const terms = (world) => world.json("rules", "ls").map(({ action, filters }) => ({ action, filters }));

  test("travel with a preview, and a removed one stays removed", () => {
    const { b, id, child } = pair();
    const a = new World();
    a.ok("rules", "add", "delete", "--project", "/srv/app", "--yes");
    const older = exportOf(a);
    expect(b.ok("state", "import", older, "--dry-run")).toMatch(
      /delete --project \/srv\/app\nDelete 2 sessions/,
    );
    expect(terms(b)).toEqual([]);
    expect(idsIn(carry(a, b).delete.sessions)).toEqual([id, child].sort());
    expect(terms(b)).toEqual([{ action: "delete", filters: { project: ["/srv/app"] } }]);

    b.ok("rules", "rm", "1");
    const third = new World();
    carry(b, a);
    carry(b, third);
    for (const world of [a, b, third]) {
      world.ok("state", "import", older, "--yes");
      expect(terms(world)).toEqual([]);
    }
    a.ok("rules", "add", "delete", "--project", "/srv/app", "--yes");
    expect(carry(a, b).changes.rules_added).toHaveLength(1);
  });

  test("take no session that arrived after the preview", async () => {
    const { b, id, child } = pair();
    const rules = [{ action: "delete", filters: {}, state: "added", at: daysAgo(1) }];
    const state = { marks: [], tombstones: [], spawn_ids: [], rules };
    const archive = await openArchive(b.db);
    onTestFinished(() => archive.close());
    const preview = await previewImport(archive, state);
    b.claude("late", claude.exchange("late"));
    b.ok("sync");
    const { plan } = await applyImport(archive, state, preview);
    expect(idsIn(plan.delete.sessions)).toEqual([id, child].sort());
    expect(b.sourceIds()).toEqual(["late"]);
  });

  test("a keep rule that was removed elsewhere previews what then goes", () => {
    const { b } = pair();
    const a = new World();
    a.ok("rules", "add", "keep", "--project", "/srv", "--yes");
    a.ok("rules", "add", "delete", "--all", "--yes");
    expect(carry(a, b).delete.sessions).toEqual([]);
    a.ok("rules", "rm", "1", "--yes");
    expect(b.json("state", "import", exportOf(a), "--dry-run").delete.sessions).toHaveLength(2);
  });
});

describe("a session that an age rule deleted", () => {
  const expire = (world) => world.ok("rules", "add", "delete", "--older-than", "30d", "--yes");
  const old = { timestamp: daysAgo(100) };
  const resume = (world, id, timestamp = daysAgo(0)) =>
    world.append(
      join(world.claudeDir, "-srv-app", `${id}.jsonl`),
      claude.exchange("wombatword", "Yes.", { timestamp, sessionId: id }),
    );

  test("survives a round trip once it is resumed, without its old records", () => {
    const { a, b, id } = pair(old);
    expire(a);
    expect(carry(a, b).delete.sessions).toHaveLength(2);
    resume(a, id);
    a.ok("sync");
    carry(b, a);
    a.ok("archive", id);
    const fresh = twinOf(a);
    copySources(a, b);
    for (const world of [b, fresh, a]) {
      carry(a, world);
      carry(world, a);
      expect(world.sessions()).toMatchObject([{ source_session_id: id, user_state: "archived" }]);
      expect(textOf(world, id)).toContain("wombatword");
      expect(textOf(world, id)).not.toContain("quokkaword");
      world.ok("db", "check");
    }
  });

  test.each(["synced", "not synced"])("stays whole where it was resumed earlier and %s", (how) => {
    const { a, b, id, child } = pair(old);
    resume(b, id, daysAgo(2));
    if (how === "synced") b.ok("sync");
    expire(a);
    expect(carry(a, b).delete.sessions).toEqual([]);
    b.ok("sync");
    expect(b.sourceIds()).toEqual([id, child].sort());
    expect(textOf(b, id)).toMatch(/quokkaword.*wombatword/s);
  });

  test("stays where a keep rule protects it", () => {
    const { a, b } = pair(old);
    b.ok("rules", "add", "keep", "--project", "/srv/app", "--yes");
    expire(a);
    carry(a, b);
    expect(b.sessions()).toHaveLength(2);
  });

  test("stays deleted where the user deleted it too", () => {
    const { a, b, id } = pair(old);
    b.ok("delete", id, "--yes");
    expire(a);
    carry(a, b);
    carry(b, a);
    for (const world of [a, b]) {
      resume(world, id);
      expect(world.sourceIds()).toEqual([]);
    }
  });
});
