import { type SubmitEvent, useId, useState } from "react";
import type { Filters, RuleAction } from "../../../shapes.ts";
import { Button } from "../../components/button.tsx";
import { Check, PRIVATE_INPUT, Segments, Select } from "../../components/fields.tsx";
import { useFilterChoices } from "../../components/filter-bar.tsx";
import { ErrorNote } from "../../components/states.tsx";
import { ACTION_EFFECTS, ACTION_NAMES } from "./wording.ts";

export interface Draft {
  action: RuleAction;
  filters: Filters & { all?: boolean };
}

const BLANK = {
  project: "",
  tool: "",
  model: "",
  older_than: "",
  from: "",
  to: "",
  archived: false,
  has_secret: false,
};

/** The server would resolve any other path against its own folder, which the page cannot show. */
const ABSOLUTE_PATH = /^(?:[/~\\]|[a-z]:)/i;

export function RuleForm({ onPreview }: { onPreview: (draft: Draft) => void }) {
  const { projects, models, agents } = useFilterChoices();
  const [action, setAction] = useState<RuleAction>("archive");
  const [values, setValues] = useState(BLANK);
  const [isForAll, setForAll] = useState(false);
  const [problem, setProblem] = useState<Error | null>(null);
  const projectList = useId();
  const set = (name: keyof typeof BLANK) => (value: string | boolean) =>
    setValues({ ...values, [name]: value });
  const input = (name: "project" | "older_than" | "from" | "to") => ({
    ...PRIVATE_INPUT,
    value: values[name],
    onChange: (event: { target: HTMLInputElement }) => set(name)(event.target.value),
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    setProblem(null);
    if (isForAll) return onPreview({ action, filters: { all: true } });
    const project = values.project.trim();
    const given = Object.entries({ ...values, project: project && [project] }).filter(([, value]) => value);
    if (given.length === 0) return setProblem(new Error("Set at least one filter, or choose every session."));
    if (project && !ABSOLUTE_PATH.test(project))
      return setProblem(new Error("Give the project folder's full path."));
    onPreview({ action, filters: Object.fromEntries(given) });
  }

  return (
    <form className="rule-form" onSubmit={submit}>
      <div className="rule-action">
        <Segments label="Action" value={action} names={ACTION_NAMES} onChange={setAction} />
        <p className="muted">{ACTION_EFFECTS[action]}</p>
      </div>
      <fieldset disabled={isForAll} aria-label="Filters">
        <label className="field wide">
          Project folder, and all below it
          <input list={projectList} placeholder="~/clients/acme" {...input("project")} />
          <datalist id={projectList}>
            {projects.map(([path]) => (
              <option key={path} value={path} />
            ))}
          </datalist>
        </label>
        <label className="field">
          Idle for more than
          <input placeholder="12h, 90d, 8w or 1y" {...input("older_than")} />
        </label>
        <div className="field">
          <span aria-hidden="true">Agent</span>
          <Select label="Agent" any="Any" value={values.tool} options={agents} onChange={set("tool")} />
        </div>
        <div className="field">
          <span aria-hidden="true">Model</span>
          <Select label="Model" any="Any" value={values.model} options={models} onChange={set("model")} />
        </div>
        <label className="field">
          Started from
          <input type="date" {...input("from")} />
        </label>
        <label className="field">
          Started up to
          <input type="date" {...input("to")} />
        </label>
        <div className="checks">
          <Check checked={values.archived} onChange={set("archived")}>
            Already archived
          </Check>
          <Check checked={values.has_secret} onChange={set("has_secret")}>
            Holds a credential
          </Check>
        </div>
      </fieldset>
      <ErrorNote error={problem} />
      <div className="rule-submit">
        <Check checked={isForAll} onChange={setForAll}>
          Every session, with no filter
        </Check>
        <Button type="submit" kind="primary">
          Preview…
        </Button>
      </div>
    </form>
  );
}
