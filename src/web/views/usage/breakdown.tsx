import { Link } from "wouter";
import { folderName } from "../../../format.ts";
import type { DimRow, Filters } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { Card } from "../../components/page.tsx";
import { Loaded } from "../../components/states.tsx";
import { type Column, Share, Table } from "../../components/table.tsx";
import { useApi } from "../../data/cache.ts";
import { queryString } from "../../data/http.ts";
import { agentName } from "../../labels.ts";
import { type Amounts, amountsOf, describe, METRIC_NAMES, type Metric, measure } from "./metrics.ts";

const DIMENSIONS = {
  project: { title: "Project", nameOf: folderName },
  model: { title: "Model", nameOf: String },
  tool: { title: "Agent", nameOf: agentName },
};
const NO_VALUE = ["(none)", "(unknown)"];

type Row = Amounts & { key: string };

interface Props {
  dim: keyof typeof DIMENSIONS;
  filters: Filters;
  metric: Metric;
}

export function Breakdown({ dim, filters, metric }: Props) {
  const query = useApi<DimRow[]>("/stats/by-dimension", { ...filters, dim });
  const { title, nameOf } = DIMENSIONS[dim];
  const rows = (query.data ?? []).map((row) => ({ key: row.key, ...amountsOf([row]) }));
  rows.sort((a, b) => measure(b, metric) - measure(a, metric));
  const name = (row: Row) => (
    <Share value={measure(row, metric)} most={measure(rows[0] ?? row, metric)}>
      {NO_VALUE.includes(row.key) ? (
        row.key
      ) : (
        <Link href={`/${queryString({ ...filters, [dim]: row.key })}`} title={row.key}>
          {inertLine(nameOf(row.key))}
        </Link>
      )}
    </Share>
  );
  const amount = (one: Metric): Column<Row> => ({
    title: METRIC_NAMES[one],
    kind: "number",
    isOptional: one !== metric,
    cell: (row) => describe(row, one),
  });
  const columns: Column<Row>[] = [
    { title, kind: "main", cell: name },
    amount("sessions"),
    amount("tokens"),
    amount("cost"),
  ];
  return (
    <Card title={`By ${title.toLowerCase()}`}>
      <Loaded query={query}>{() => <Table rows={rows} keyOf={(row) => row.key} columns={columns} />}</Loaded>
    </Card>
  );
}
