import { useState } from "react";
import { formatDate } from "../../../format.ts";
import type { Rule } from "../../../shapes.ts";
import { Button } from "../../components/button.tsx";
import { Card, Page } from "../../components/page.tsx";
import { Empty, Loaded } from "../../components/states.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { useApi } from "../../data/cache.ts";
import { RuleDialog } from "./dialog.tsx";
import { type Draft, RuleForm } from "./form.tsx";
import { ACTION_NAMES, describeMatch } from "./wording.ts";

export function RulesView() {
  const rules = useApi<Rule[]>("/rules");
  const [change, setChange] = useState<Draft | Rule | null>(null);
  const [added, setAdded] = useState(0);
  const columns: Column<Rule>[] = [
    {
      title: "Action",
      cell: ({ action }) => <span className={`badge ${action}`}>{ACTION_NAMES[action]}</span>,
    },
    {
      title: "Applies to",
      kind: "main",
      cell: ({ filters }) => <div className="rule-match">{describeMatch(filters)}</div>,
    },
    { title: "Added", kind: "number", isOptional: true, cell: (rule) => formatDate(rule.created_at) },
    {
      title: "Remove",
      kind: "action",
      cell: (rule) => (
        <Button kind="quiet" icon="close" label={`Remove rule ${rule.id}…`} onClick={() => setChange(rule)} />
      ),
    },
  ];
  return (
    <Page title="Rules" about="Applied at every sync. Keep beats delete, and delete beats archive.">
      <Loaded query={rules}>
        {(rows) =>
          rows.length > 0 ? (
            <Card title="In force">
              <Table rows={rows} keyOf={({ id }) => id} columns={columns} atFirst={50} />
            </Card>
          ) : (
            <div className="card">
              <Empty icon="rules" title="No rules yet">
                <p>A rule can keep a client's work out of the archive, or clear out old sessions.</p>
              </Empty>
            </div>
          )
        }
      </Loaded>
      <Card title="Add a rule">
        <RuleForm key={added} onPreview={setChange} />
      </Card>
      {change && (
        <RuleDialog change={change} onAdded={() => setAdded(added + 1)} onClose={() => setChange(null)} />
      )}
    </Page>
  );
}
