import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkArchive } from "../../src/query/check.ts";
import { AGENTS } from "../support/agents.ts";
import { asText, filesUnder, textsIn } from "../support/contents.ts";
import { seeded, withCore } from "../support/core.ts";
import { jsonl, newId } from "../support/records.ts";

const TURNS = 6;
const percent = fc.integer({ min: 0, max: 100 });
const step = fc.oneof(
  { weight: 3, arbitrary: fc.record({ grow: percent }) },
  fc.record({ cut: percent }),
  // At a line's end, with or without its newline.
  fc.record({ toLine: fc.nat(40), isOpen: fc.boolean() }),
  {
    weight: 2,
    arbitrary: fc.record({ rewrite: fc.shuffledSubarray([...Array(TURNS).keys()]), shown: percent }),
  },
  fc.record({ restore: fc.nat(10) }),
);

/** `whole` is the file that the agent is writing, and `size` is how much of it is on disk. */
function next({ whole, size }, change, history, compose) {
  const part = (length, percentage) => Math.round((length * percentage) / 100);
  if ("grow" in change) return { whole, size: size + part(whole.length - size, change.grow) };
  if ("cut" in change) return { whole, size: part(size, change.cut) };
  if ("restore" in change) return history[change.restore % history.length];
  if ("toLine" in change) {
    const lines = whole.split("\n");
    const end = lines.slice(0, change.toLine % lines.length).join("\n").length;
    return { whole, size: Math.min(whole.length, end + (change.isOpen ? 0 : 1)) };
  }
  const rewritten = compose(change.rewrite);
  return { whole: rewritten, size: part(rewritten.length, 50 + change.shown / 2) };
}

test.each(Object.entries(AGENTS))(
  "any run of appends, cuts and rewrites of a %s file loses and doubles nothing",
  async (_, agent) => {
    const holds = (changes, padding) =>
      withCore(async (core, world) => {
        const id = newId();
        const turns = Array.from({ length: TURNS }, (_, at) => [
          ...agent.turn(`ask${at}`, `reply${at}`, at + 1),
          { type: "padding", payload: "x".repeat(padding) },
        ]);
        const compose = (order) => jsonl([...agent.opening(id), ...order.flatMap((at) => turns[at])]);
        const path = agent.write(world, id, []);
        const history = [{ whole: compose([...turns.keys()]), size: 0 }];
        const states = [];
        for (const change of [...changes, { grow: 100 }]) {
          const { whole, size } = next(history.at(-1), change, history, compose);
          history.push({ whole, size });
          states.push(whole.slice(0, size));
          world.write(path, states.at(-1));
          expect(await core.sync()).toMatchObject({ issues: 0, failed: 0 });
        }

        const wasWritten = (record) => states.some((state) => state.includes(JSON.stringify(record)));
        const written = turns
          .flat()
          .filter(wasWritten)
          .map((record) => JSON.stringify(record));
        const words = written.flatMap((line) => line.match(/(ask|reply)\d/g) ?? []);
        if (words.length === 0) return;
        const [session, ...others] = await core.sessions();
        expect(others).toEqual([]);
        expect(textsIn(await core.show(session.id)).sort()).toEqual(words.toSorted());
        for (const word of words) expect((await core.search(word)).results).toHaveLength(1);
        const requests = written.filter((line) => line.includes("input_tokens")).length;
        expect(session.total_input_tokens).toBe(requests * agent.tokensPerTurn.input);

        await core.export([session.id], "jsonl", join(world.home, "out"));
        const files = asText(filesUnder(join(world.home, "out")));
        // A file is no session until its first line is whole.
        const kept = states.filter(isSession);
        for (const state of kept)
          expect(Object.values(files).some((text) => text.startsWith(state))).toBe(true);
        const newest = kept.findLast(
          (state, at) => !kept.slice(0, at).some((old) => old !== state && old.startsWith(state)),
        );
        const current = Object.entries(files).filter(([name]) => !name.startsWith("superseded"));
        expect(current.map(([, text]) => text)).toEqual([newest]);
        expect((await checkArchive(core.archive)).problems).toEqual([]);
      });
    const padding = fc.constantFrom(0, 0, 70_000);
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 8 }), padding, holds),
      seeded(20),
    );
  },
);

function isSession(state) {
  try {
    return Boolean(JSON.parse(state.split("\n", 1)[0]));
  } catch {
    return false;
  }
}
