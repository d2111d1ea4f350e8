import { formatCost, withCommas } from "../../../format.ts";
import type { Usage } from "../../../shapes.ts";
import { compact, costOf } from "../../labels.ts";

export type Metric = "cost" | "tokens" | "sessions";

/** What a bar stands for. */
export type Amounts = Pick<Usage, "sessions" | "estimated_cost_usd" | "unpriced_requests"> & {
  tokens: number;
};

export const METRIC_NAMES: Record<Metric, string> = { cost: "Cost", tokens: "Tokens", sessions: "Sessions" };

export function amountsOf(rows: Usage[]): Amounts {
  const sum = (part: (row: Usage) => number) => rows.reduce((total, row) => total + part(row), 0);
  const [cost, unpriced] = [sum((row) => row.estimated_cost_usd ?? 0), sum((row) => row.unpriced_requests)];
  return {
    sessions: sum((row) => row.sessions),
    tokens: sum(
      (row) => row.input_tokens + row.output_tokens + row.cache_read_tokens + row.cache_creation_tokens,
    ),
    estimated_cost_usd: cost === 0 && unpriced > 0 ? null : cost,
    unpriced_requests: unpriced,
  };
}

export const measure = (amounts: Amounts, metric: Metric) =>
  metric === "cost" ? (amounts.estimated_cost_usd ?? 0) : amounts[metric];

export const describe = (amounts: Amounts, metric: Metric) =>
  ({ cost: costOf(amounts), tokens: compact(amounts.tokens), sessions: withCommas(amounts.sessions) })[
    metric
  ];

export const axisLabel = (value: number, metric: Metric) =>
  metric === "cost" ? formatCost(value).replace(/\.00$/, "") : compact(value);
