import { calcPrice, type PriceOptions, type Usage } from "@pydantic/genai-prices";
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
  const price = isFast ? fastPrice(usage, model, options) : calcPrice(usage, model, options);
  return price?.total_price ?? null;
}

function fastPrice(usage: Usage, model: string, options: PriceOptions) {
  if (!model.startsWith("claude-")) {
    return calcPrice(usage, model, { ...options, priceContext: { service_tier: "priority" } });
  }
  // The library lists Claude's fast mode only as models of their own, under OpenRouter's names.
  const name = model.replace(/-\d{8}$/, "").replace(/(\d)-(\d)/, "$1.$2");
  return calcPrice(usage, `anthropic/${name}-fast`, { ...options, providerId: "openrouter" });
}
