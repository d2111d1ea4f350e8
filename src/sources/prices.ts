import { calcPrice, type PriceOptions } from "@pydantic/genai-prices";
import type { Request } from "./types.ts";

export type Priceable = Omit<Request, "id" | "reasoning">;

/** The list price in US dollars on the request's date, or null for a model without one. */
export function costOf(request: Priceable, at: number | undefined): number | null {
  const { model, input, output, cacheRead, cacheWrite, cacheWrite1h, isFast } = request;
  if (input + output + cacheRead + cacheWrite === 0) return 0;
  if (!model) return null;
  const usage = {
    input_tokens: input + cacheRead + cacheWrite,
    output_tokens: output,
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
    cache_write_1h_tokens: cacheWrite1h,
  };
  const options = at === undefined ? {} : { timestamp: new Date(at) };
  const isClaude = model.startsWith("claude-");
  const tier = isFast && !isClaude ? { priceContext: { service_tier: "priority" } } : {};
  const price = calcPrice(usage, model, { ...options, ...tier })?.total_price;
  const factor = isFast && isClaude ? fastFactor(model, options) : 1;
  return price === undefined || factor === undefined ? null : price * factor;
}

/** The library lists Claude's fast mode only under OpenRouter's names, which lack the 1-hour cache rate. */
function fastFactor(model: string, options: PriceOptions): number | undefined {
  const name = model.replace(/-\d{8}$/, "").replace(/(\d)-(\d)/, "$1.$2");
  const usage = { input_tokens: 1000 };
  const fast = calcPrice(usage, `anthropic/${name}-fast`, { ...options, providerId: "openrouter" });
  const standard = calcPrice(usage, model, options);
  return fast && standard ? fast.total_price / standard.total_price : undefined;
}
