import { calcPrice, type ModelPrice, type PriceOptions } from "@pydantic/genai-prices";
import type { Request } from "./types.ts";

export type Priceable = Omit<Request, "id" | "reasoning">;

type Tariff = { rates: ModelPrice; factor: number } | null;

// Prices change at midnight, and for some models at a half hour of the day.
const PERIOD_MS = 30 * 60_000;
const LATEST = new Date("9999-01-01");
const MAX_TARIFFS = 10_000;
const tariffs = new Map<string, Tariff>();

/** The list price in US dollars on the request's date, or null for a model without one. */
export function costOf(request: Priceable, at = Date.now()): number | null {
  const { model, input, output, cacheRead, cacheWrite, cacheWrite1h, isFast } = request;
  const prompt = input + cacheRead + cacheWrite;
  if (prompt + output === 0) return 0;
  const tariff = model ? tariffOf(model, isFast, at) : null;
  if (!tariff) return null;
  const { input_mtok, output_mtok, cache_read_mtok, cache_write_mtok, cache_write_1h_mtok } = tariff.rates;
  const rate = (price: ModelPrice[string] = 0) =>
    typeof price === "number"
      ? price
      : (price.tiers.findLast(({ start }) => prompt > start)?.price ?? price.base);
  const perMillion =
    input * rate(input_mtok) +
    output * rate(output_mtok) +
    cacheRead * rate(cache_read_mtok ?? input_mtok) +
    (cacheWrite - cacheWrite1h) * rate(cache_write_mtok ?? input_mtok) +
    cacheWrite1h * rate(cache_write_1h_mtok ?? cache_write_mtok ?? input_mtok);
  return (perMillion * tariff.factor) / 1e6;
}

/** Remembered, since the library takes longer to price a request than a sync takes to read it. */
function tariffOf(model: string, isFast: boolean, at: number): Tariff {
  const key = `${Math.floor(at / PERIOD_MS)} ${isFast} ${model}`;
  let tariff = tariffs.get(key);
  if (tariff === undefined) {
    if (tariffs.size >= MAX_TARIFFS) tariffs.clear();
    tariff = lookUp(model, isFast, new Date(at));
    tariffs.set(key, tariff);
  }
  return tariff;
}

const priceOf = (model: string, options: PriceOptions) => calcPrice({ input_tokens: 1000 }, model, options);

function lookUp(model: string, isFast: boolean, timestamp: Date): Tariff {
  const standard = priceOf(model, { timestamp });
  const factor = isFast ? (fastFactor(model, timestamp) ?? fastFactor(model, LATEST)) : 1;
  return standard && factor ? { rates: standard.model_price, factor } : null;
}

/** A factor, because the library's fast prices start later than the mode did, and lack the 1-hour cache rate. */
function fastFactor(model: string, timestamp: Date): number | undefined {
  // Claude's are listed only under OpenRouter's names.
  const name = model.replace(/-\d{8}$/, "").replace(/(\d)-(\d)/, "$1.$2");
  const fast = model.startsWith("claude-")
    ? priceOf(`anthropic/${name}-fast`, { timestamp, providerId: "openrouter" })
    : priceOf(model, { timestamp, priceContext: { service_tier: "priority" } });
  const factor = (fast?.total_price ?? 0) / (priceOf(model, { timestamp })?.total_price ?? 0);
  return factor > 1 && Number.isFinite(factor) ? factor : undefined;
}
