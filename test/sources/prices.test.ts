import { calcPrice, findProvider } from "@pydantic/genai-prices";
import fc from "fast-check";
import { expect, test } from "vitest";
import { costOf } from "../../src/sources/prices.ts";

const NONE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, isFast: false };
const cost = (model, counts, day = "2026-12-01") => costOf({ ...NONE, model, ...counts }, Date.parse(day));

test.each([
  ["claude-opus-4-1-20250805", { input: 1000, output: 1000 }, 0.09],
  ["claude-opus-4-7", { cacheRead: 1000 }, 0.0005],
  ["claude-opus-4-7", { cacheWrite: 3000, cacheWrite1h: 1000 }, 0.0225],
  ["claude-sonnet-4-5", { input: 200_000, output: 1000 }, 0.615],
  ["claude-sonnet-4-5", { input: 200_000, cacheRead: 1000, output: 1000 }, 1.2231],
  ["gpt-5.4", { input: 300_000, output: 1000 }, 1.5225],
  ["claude-opus-4-6", { input: 1000, isFast: true }, 0.03],
  ["claude-opus-4-8", { cacheWrite: 1000, cacheWrite1h: 1000, isFast: true }, 0.02],
  ["gpt-5.4", { input: 1000, isFast: true }, 0.005],
])("%s with %j costs $%d", (model, counts, dollars) => {
  expect(cost(model, counts)).toBeCloseTo(dollars, 9);
});

test("a request has the price of its day", () => {
  expect(cost("gpt-5.6-sol", { input: 1000 }, "2026-08-20T23:59:59Z")).toBeCloseTo(0.005, 9);
  expect(cost("gpt-5.6-sol", { input: 1000 }, "2026-08-21T00:00:00Z")).toBeCloseTo(0.004, 9);
});

test.each(["mystery", "claude-opus-9", "gpt-5.9", undefined])(
  "%s has no price, rather than a price of zero",
  (model) => {
    expect(cost(model, { input: 1000 })).toBeNull();
  },
);

test("fast mode without a listed price is unknown, not the standard price", () => {
  expect(cost("claude-haiku-4-5", { input: 1000, isFast: true })).toBeNull();
  expect(cost("gpt-5.1-codex-mini", { input: 1000, isFast: true })).toBeNull();
});

test("every Anthropic and OpenAI model costs what the price library says", () => {
  const models = ["anthropic", "openai"].flatMap((providerId) =>
    findProvider({ providerId }).models.map(({ id }) => id),
  );
  const tokens = fc.oneof(fc.nat(5000), fc.nat(400_000), fc.constantFrom(0, 100_000, 200_000, 272_000));
  const day = fc.integer({ min: Date.UTC(2025, 0), max: Date.UTC(2027, 5) });
  const agrees = (model, [input, output, cacheRead, write5m, cacheWrite1h], at) => {
    const [cacheWrite, isFast] = [write5m + cacheWrite1h, false];
    const usage = {
      input_tokens: input + cacheRead + cacheWrite,
      output_tokens: output + 1,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
      cache_write_1h_tokens: cacheWrite1h,
    };
    const expected = calcPrice(usage, model, { timestamp: new Date(at) });
    const ours = costOf(
      { model, input, output: output + 1, cacheRead, cacheWrite, cacheWrite1h, isFast },
      at,
    );
    if (expected) expect(ours).toBeCloseTo(expected.total_price, 8);
    else expect(ours).toBeNull();
  };
  const counts = fc.array(tokens, { minLength: 5, maxLength: 5 });
  fc.assert(fc.property(fc.constantFrom(...models), counts, day, agrees), {
    seed: 1,
    numRuns: 5000,
  });
});
