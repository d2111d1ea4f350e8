import { calcPrice, type ModelPrice, type PriceOptions } from "@pydantic/genai-prices";
import type { Request } from "./types.ts";

export type Priceable = Omit<Request, "id" | "reasoning">;

type Tariff = { rates: ModelPrice; factor: number } | null;

// Prices change at midnight, and for some models at a half hour of the day.
const PERIOD_MS = 30 * 60_000;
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
    tariff = lookUp(model, isFast, { timestamp: new Date(at) });
    tariffs.set(key, tariff);
  }
  return tariff;
}

function lookUp(model: string, isFast: boolean, options: PriceOptions): Tariff {
  const usage = { input_tokens: 1000 };
  const isClaude = model.startsWith("claude-");
  const tier = isFast && !isClaude ? { priceContext: { service_tier: "priority" } } : {};
  const standard = calcPrice(usage, model, { ...options, ...tier });
  if (!standard) return null;
  if (!isFast || !isClaude) return { rates: standard.model_price, factor: 1 };
  // The library lists Claude's fast mode only under OpenRouter's names, which lack the 1-hour cache rate.
  const name = model.replace(/-\d{8}$/, "").replace(/(\d)-(\d)/, "$1.$2");
  const fast = calcPrice(usage, `anthropic/${name}-fast`, { ...options, providerId: "openrouter" });
  return fast && { rates: standard.model_price, factor: fast.total_price / standard.total_price };
}
