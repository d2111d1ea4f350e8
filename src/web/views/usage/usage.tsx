import { plural, withCommas } from "../../../format.ts";
import type { DimRow, Filters, Totals } from "../../../shapes.ts";
import { Check, Segments } from "../../components/fields.tsx";
import { FilterBar } from "../../components/filter-bar.tsx";
import { Figures, Page } from "../../components/page.tsx";
import { Empty, Loaded } from "../../components/states.tsx";
import { useApi } from "../../data/cache.ts";
import { setParams, useFilters, useParam } from "../../hooks/use-filters.ts";
import { compact, costOf } from "../../labels.ts";
import { Activity } from "./activity.tsx";
import { Breakdown } from "./breakdown.tsx";
import { Chart } from "./chart.tsx";
import { amountsOf, METRIC_NAMES, type Metric } from "./metrics.ts";

function Headline({ totals }: { totals: Totals }) {
  const { unpriced_requests: unpriced, cache_read_tokens, output_tokens } = totals;
  return (
    <Figures
      figures={[
        [
          "Estimated cost",
          costOf(totals),
          unpriced > 0 ? `${plural(unpriced, "request")} with no known price` : "At list prices",
        ],
        ["Sessions", withCommas(totals.sessions), plural(totals.messages, "message")],
        [
          "Tokens",
          compact(amountsOf([totals]).tokens),
          `${compact(output_tokens)} output, ${compact(cache_read_tokens)} from cache`,
        ],
        ["Tool calls", withCommas(totals.tool_calls), "Subagents included"],
      ]}
    />
  );
}

export function UsageView() {
  const { filters } = useFilters();
  const includesArchived = useParam("include_archived") === "true";
  const scope: Filters & { include_archived: boolean } = { ...filters, include_archived: includesArchived };
  const asked = useParam("metric");
  const metric = Object.hasOwn(METRIC_NAMES, asked) ? (asked as Metric) : "cost";
  const totals = useApi<Totals>("/stats/summary", scope);
  const days = useApi<DimRow[]>("/stats/by-dimension", { ...scope, dim: "day" });
  return (
    <Page
      title="Usage"
      buttons={
        <Segments
          label="Measure"
          value={metric}
          names={METRIC_NAMES}
          onChange={(one) => setParams({ metric: one })}
        />
      }
    >
      <FilterBar>
        <Check
          checked={includesArchived}
          onChange={(checked) => setParams({ include_archived: checked ? "true" : "" })}
        >
          Archived too
        </Check>
      </FilterBar>
      <Loaded query={totals}>
        {(sums) =>
          sums.sessions + sums.messages === 0 ? (
            <Empty icon="usage" title="No sessions to count" />
          ) : (
            <>
              <Headline totals={sums} />
              <Loaded query={days}>{(byDay) => <Chart byDay={byDay} metric={metric} />}</Loaded>
              <div className="cards">
                <Breakdown dim="project" filters={scope} metric={metric} />
                <Breakdown dim="model" filters={scope} metric={metric} />
                <Activity filters={scope} />
                <Breakdown dim="tool" filters={scope} metric={metric} />
              </div>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
