import { folderName, withCommas } from "../../../format.ts";
import type { CallUsage, FileUsage, Filters, McpUsage, ToolUsage } from "../../../shapes.ts";
import { inertLine } from "../../../text.ts";
import { Card } from "../../components/page.tsx";
import { Loaded } from "../../components/states.tsx";
import { type Column, Share, Table } from "../../components/table.tsx";
import { useApi } from "../../data/cache.ts";

const duration = (ms: number | null) => {
  if (ms === null) return "";
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
};

function CallTable<Row extends CallUsage>({
  rows,
  title,
  nameOf,
}: {
  rows: Row[];
  title: string;
  nameOf: (row: Row) => string;
}) {
  const name = (row: Row) => (
    <Share value={row.calls} most={rows[0]?.calls ?? 0}>
      {inertLine(nameOf(row))}
    </Share>
  );
  const columns: Column<Row>[] = [
    { title, kind: "main", cell: name },
    { title: "Calls", kind: "number", cell: (row) => withCommas(row.calls) },
    { title: "Errors", kind: "number", cell: (row) => withCommas(row.errors) },
    { title: "Median", kind: "number", isOptional: true, cell: (row) => duration(row.p50_ms) },
  ];
  return <Table rows={rows} keyOf={nameOf} columns={columns} />;
}

const fileName = ({ key, project }: FileUsage) => (
  <div title={key}>
    <div className="clip">{inertLine(folderName(key))}</div>
    <div className="clip muted small">
      {inertLine([folderName(project), key].filter(Boolean).join(" · "))}
    </div>
  </div>
);

const FILE_COLUMNS: Column<FileUsage>[] = [
  { title: "File", kind: "main", cell: fileName },
  { title: "Reads", kind: "number", cell: (row) => withCommas(row.reads) },
  { title: "Changes", kind: "number", cell: (row) => withCommas(row.edits + row.writes + row.deletes) },
];

/** What the agents did with their tools. */
export function Activity({ filters }: { filters: Filters }) {
  const tools = useApi<ToolUsage[]>("/tools/usage", filters);
  const servers = useApi<McpUsage[]>("/tools/mcp-usage", filters).data ?? [];
  const files = useApi<FileUsage[]>("/files", filters);
  return (
    <>
      <Card title="Most used tools">
        <Loaded query={tools}>
          {(rows) => <CallTable rows={rows} title="Tool" nameOf={(row) => row.tool_name} />}
        </Loaded>
      </Card>
      <Card title="Most touched files">
        <Loaded query={files}>
          {(rows) => (
            <Table rows={rows} keyOf={(row) => `${row.project} ${row.key}`} columns={FILE_COLUMNS} />
          )}
        </Loaded>
      </Card>
      {servers.length > 0 && (
        <Card title="MCP servers">
          <CallTable rows={servers} title="Server" nameOf={(row) => row.mcp_server} />
        </Card>
      )}
    </>
  );
}
