import { useState } from "react";
import { plural } from "../../../format.ts";
import type { DimRow } from "../../../shapes.ts";
import { Card } from "../../components/page.tsx";
import { axisLabel, describe, METRIC_NAMES, type Metric, measure } from "./metrics.ts";
import { periodsOf } from "./periods.ts";

/** A round number whose half is round too. */
function scaleFor(most: number, metric: Metric): number {
  const least = metric === "cost" ? 0.02 : 2;
  const power = 10 ** Math.floor(Math.log10(Math.max(most, least)));
  return (
    power * ((power < 10 ? [2, 4, 6, 8] : [2, 3, 4, 5, 6, 8]).find((factor) => factor * power >= most) ?? 10)
  );
}

export function Chart({ byDay, metric }: { byDay: DimRow[]; metric: Metric }) {
  const { unit, periods } = periodsOf(byDay);
  const [chosen, choose] = useState(Number.POSITIVE_INFINITY);
  const at = Math.min(chosen, periods.length - 1);
  const current = periods[at];
  if (!current) return null;

  const scale = scaleFor(Math.max(...periods.map((period) => measure(period, metric))), metric);
  const reading = [
    unit === "week" ? `Week of ${current.name}` : current.name,
    plural(current.sessions, "session"),
    `${describe(current, "tokens")} tokens`,
    `cost ${describe(current, "cost")}`,
  ].join(" · ");
  return (
    <Card title={`${METRIC_NAMES[metric]} by ${unit}`} aside={<p className="muted">{reading}</p>}>
      <div className="chart">
        <div className="chart-scale" aria-hidden="true">
          {[scale, scale / 2, 0].map((value) => (
            <span key={value}>{axisLabel(value, metric)}</span>
          ))}
        </div>
        <div className="chart-bars">
          <input
            type="range"
            className="unseen"
            aria-label={`Read the chart by ${unit}`}
            aria-valuetext={reading}
            max={periods.length - 1}
            value={at}
            onChange={(event) => choose(event.target.valueAsNumber)}
          />
          {periods.map((period, index) => (
            <div
              key={period.name}
              className={index === at ? "bar chosen" : "bar"}
              onPointerEnter={() => choose(index)}
            >
              {metric === "cost" && period.estimated_cost_usd === null ? (
                <span className="unknown">?</span>
              ) : (
                <div style={{ height: `${(100 * measure(period, metric)) / scale}%` }} />
              )}
            </div>
          ))}
        </div>
        <div className="chart-dates" aria-hidden="true">
          <span>{periods[0]?.name}</span>
          <span>{periods.length > 1 && periods.at(-1)?.name}</span>
        </div>
      </div>
    </Card>
  );
}
