import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded, withCore } from "../support/core.ts";
import { claude } from "../support/records.ts";

const PIECES = [
  ..."\"'*^:(){}+-.,/\\ \n\0“”„…ßİΣς½ﬁ数バか한🦄\u0301\u3099\u200d\ufe0f\ud800",
  "AND",
  "OR",
  "NOT",
  "NEAR",
  "walrus",
  "É",
  "x1",
];
const text = fc
  .array(
    fc.oneof(
      { weight: 4, arbitrary: fc.constantFrom(...PIECES) },
      fc.string({ unit: "binary", maxLength: 2 }),
    ),
    { minLength: 1, maxLength: 8 },
  )
  .map((parts) => parts.join(""));

test("any query is answered, or refused as empty", () =>
  withCore(async (core, world) => {
    world.claude("s", [claude.user(PIECES.join(" ")), claude.user(PIECES.join(""))]);
    await core.sync();
    const isAnswered = async (query) => {
      const outcome = await core.search(query).catch((error) => error);
      if (outcome instanceof Error) expect(outcome.message).toBe("the query is empty");
      else for (const { snippet } of outcome.results) expect(snippet.isWellFormed()).toBe(true);
    };
    await fc.assert(fc.asyncProperty(text, isAnswered), seeded(500));
  }));

test("whatever stands between spaces in a message is found by typing it", () =>
  withCore(async (core, world) => {
    const words = fc
      .sample(text, seeded(300))
      .map((word) => word.toWellFormed())
      .filter((word) => /[\p{L}\p{N}\p{P}\p{S}]/u.test(word) && !/["“”„\s]/.test(word));
    world.claude(
      "s",
      words.map((word) => claude.result("c1", `before ${word} after`)),
    );
    await core.sync();
    const missed = [];
    for (const [seq, word] of words.entries())
      if (!(await core.search(word)).results.some((hit) => hit.message_seq === seq)) missed.push(word);
    expect(missed).toEqual([]);
  }));
