// DECANT_TEST_SEQUENCES sets how many histories run, and DECANT_TEST_SEED the first one's number.
import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { dirname } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { liftTombstones, planLift } from "../../src/lifecycle/lift.ts";
import { listTombstones } from "../../src/lifecycle/tombstones.ts";
import { checkArchive } from "../../src/query/check.ts";
import { readSession } from "../../src/query/detail.ts";
import { search } from "../../src/query/search.ts";
import { listSessions } from "../../src/query/sessions.ts";
import { readTotals } from "../../src/query/stats.ts";
import { History } from "../support/history.ts";
import { openInProcess } from "../support/in-process.ts";
import { World } from "../support/world.ts";
import { Model } from "./model.ts";

const SEQUENCES = Number(process.env.DECANT_TEST_SEQUENCES ?? 50);
const FIRST_SEED = Number(process.env.DECANT_TEST_SEED ?? 1);
const STEPS = 24;
const WEIGHTS = {
  ...{ write: 1, append: 3, resume: 2, fork: 3, subagent: 3, move: 1, truncate: 1, vanish: 1 },
  ...{ sync: 3, archive: 1, unarchive: 1, delete: 4, lift: 2 },
};
const OPERATIONS = Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name));
const EVERYTHING = { include_subagents: true, include_archived: true };

// A clock that runs ahead spares each sync its wait for the files' timestamps to settle.
beforeAll(() =>
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 86_400_000, shouldAdvanceTime: true }),
);
afterAll(() => vi.useRealTimers());

// Copying an empty archive is quicker than creating one.
const blank = new World({ isKept: true });
beforeAll(() => void blank.ok("db", "migrate"));
afterAll(() => blank.remove());

const seeds = Array.from({ length: SEQUENCES }, (_, at) => FIRST_SEED + at);

test.each(seeds)("history %i ends as the model says", async (seed) => {
  const world = new World();
  cpSync(dirname(blank.db), dirname(world.db), { recursive: true });
  const run = new Run(seed, new History(world), await openInProcess(world));
  try {
    for (let step = 0; step < STEPS; step++) await run.step(step === 0 ? "write" : run.pick(OPERATIONS));
    await run.step("sync");
    await run.checkAll();
  } catch (error) {
    error.message += `\nafter:\n${run.log.join("\n")}`;
    throw error;
  }
});

class Run {
  log = [];
  model = new Model();
  draws = 0;

  constructor(seed, history, decant) {
    Object.assign(this, { seed, history, decant });
    this.read = (query, ...rest) => decant.archive.read((db) => query(db, ...rest));
  }

  pick(list) {
    return list[
      createHash("sha1")
        .update(`${this.seed} ${this.draws++}`)
        .digest()
        .readUInt32BE() % list.length
    ];
  }

  async step(operation) {
    const { history, model } = this;
    if (operation === "sync") return this.sync();
    if (operation === "lift") return this.lift();
    if (operation === "write")
      return this.note(operation, history.write(this.pick(["claude_code", "codex"])));
    if (operation in history) {
      const file = this.pick(history.files);
      return this.note(operation, file, history[operation](file, this.pick([true, false])));
    }
    const { file } = this.pick([...model.stored.values()]) ?? {};
    if (!file) return;
    this.note(operation, file);
    const { plan, erased } = await this.decant.change(operation, { ids: [file.id] });
    expect(sourceIds(plan.sessions)).toEqual(model.subtree(file.id).sort());
    expect(erased).toBe(true);
    model[operation](file.id);
    await this.checkSessions();
  }

  note(operation, ...files) {
    this.log.push(
      [operation, ...files.flatMap((file) => (file ? `${file.id} [${file.tool}]` : []))].join(" "),
    );
  }

  async sync() {
    this.note("sync");
    expect(await this.decant.sync()).toMatchObject({ issues: 0, failed: 0, erased: true });
    const bounds = this.model.sync(this.history.onDisk);
    const sessions = await this.read(listSessions, EVERYTHING);
    for (const { file, must, may } of bounds) {
      const row = sessions.find(({ source_session_id }) => source_session_id === file.id);
      const before = this.model.stored.get(file.id)?.keys.size ?? 0;
      // Reading is slow, so the count vouches for a session that needs nothing new; `checkAll` reads it.
      if (row?.message_count === 2 * before && new Set(must).size === before) continue;
      const words = row ? await this.wordsOf(row) : [];
      expect(words, `lost from ${file.id}`).toEqual(expect.arrayContaining(must));
      expect(may, `came back in ${file.id}`).toEqual(expect.arrayContaining(words));
      if (row && file.exchanges.some(({ word }) => !words.includes(word))) expect(row.is_partial).toBe(true);
      this.model.store(file, words);
    }
    await this.checkSessions(sessions);
  }

  async lift() {
    const { model } = this;
    const liftable = [...model.graves.values()].filter(
      (one) => !one.isLifted && !model.deletedForebear(one.file),
    );
    const { file } = this.pick(liftable) ?? {};
    if (!file) return;
    this.note("lift", file);
    const lifted = await this.decant.archive.write(async (db) => {
      const rows = await planLift(db, [file.id]);
      await liftTombstones(db, rows);
      return rows.map(({ sourceSessionId }) => sourceSessionId);
    });
    expect(lifted.sort()).toEqual(model.lift(file.id).sort());
  }

  async wordsOf({ id }) {
    const { messages } = await this.read(readSession, id);
    return messages.filter(({ role }) => role === "user").map(({ blocks }) => blocks[0].text);
  }

  async checkSessions(listed) {
    const { model } = this;
    const sessions = listed ?? (await this.read(listSessions, EVERYTHING));
    const nameOf = (id) => sessions.find((one) => one.id === id)?.source_session_id;
    const actual = sessions.map((one) => [
      one.source_session_id,
      { parent: nameOf(one.parent_session_id), isHidden: one.is_user_archived, messages: one.message_count },
    ]);
    const expected = [...model.stored].map(([id, { keys }]) => [
      id,
      { parent: model.parentOf(id), isHidden: model.isHidden(id), messages: 2 * keys.size },
    ]);
    expect(Object.fromEntries(actual)).toEqual(Object.fromEntries(expected));
    const tokens = sessions.reduce((sum, one) => sum + one.total_input_tokens, 0);
    expect(tokens).toBe(100 * this.heldWords.size);
  }

  get heldWords() {
    return new Set([...this.model.stored.values()].flatMap(({ keys }) => [...keys.keys()]));
  }

  async checkAll() {
    const { model } = this;
    const isVisible = (id) => !model.isHidden(id);
    for (const row of await this.read(listSessions, EVERYTHING)) {
      expect((await this.wordsOf(row)).sort()).toEqual(
        [...model.stored.get(row.source_session_id).keys.keys()].sort(),
      );
    }
    const visible = await this.read(listSessions, { include_subagents: true });
    expect(sourceIds(visible)).toEqual([...model.stored.keys()].filter(isVisible).sort());
    expect((await this.read(readTotals, EVERYTHING)).input_tokens).toBe(100 * this.heldWords.size);
    expect(sourceIds(await this.read(listTombstones))).toEqual(
      [...model.graves.keys()].filter((id) => model.isDeleted(id)).sort(),
    );
    const buried = [...model.graves.values()].flatMap(({ words }) => [...words]);
    for (const query of [this.pick([...this.heldWords]), this.pick(buried)].filter(Boolean)) {
      const { results } = await this.read(search, { query, include_subagents: true, limit: 0 });
      const found = visible.filter(({ id }) => results.some(({ session_id }) => session_id === id));
      expect(sourceIds(found), query).toEqual(model.holders(query).filter(isVisible).sort());
      expect(results).toHaveLength(found.length);
    }
    expect(await checkArchive(this.decant.archive)).toEqual({ ok: true, problems: [] });
  }
}

const sourceIds = (rows) => rows.map(({ source_session_id }) => source_session_id).sort();
