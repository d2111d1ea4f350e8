import { type ReactNode, useState } from "react";
import { folderName } from "../../format.ts";
import type { DimRow, Project } from "../../shapes.ts";
import { useApi } from "../data/cache.ts";
import { clearFilters, setParams, useFilters } from "../hooks/use-filters.ts";
import { AGENT_NAMES } from "../labels.ts";
import { Button } from "./button.tsx";
import { type Option, Select } from "./fields.tsx";

const AGES: Option[] = [
  ["7d", "Idle for a week"],
  ["30d", "Idle for 30 days"],
  ["90d", "Idle for 90 days"],
  ["1y", "Idle for a year"],
];

/** The values that the filters can take. */
export function useFilterChoices() {
  const projects = useApi<Project[]>("/projects", { include_archived: true }).data ?? [];
  const models = useApi<DimRow[]>("/stats/by-dimension", { dim: "model", include_archived: true }).data ?? [];
  const paths = projects.map(({ path }) => path);
  const byName = Map.groupBy(paths, folderName);
  const nameOf = (path: string) => (byName.get(folderName(path))?.length === 1 ? folderName(path) : path);
  return {
    projects: paths.map((path): Option => [path, nameOf(path)]).sort(([, a], [, b]) => a.localeCompare(b)),
    models: models.filter(({ key }) => key !== "(unknown)").map(({ key }): Option => [key, key]),
    agents: Object.entries(AGENT_NAMES),
  };
}

function DateFilter({ name, label, value = "" }: { name: string; label: string; value?: string }) {
  // While its year is being typed, a date reads 0002, 0020 and 0202.
  const [partial, setPartial] = useState<string | null>(null);
  function change(date: string) {
    const isPartial = date.startsWith("0");
    setPartial(isPartial ? date : null);
    if (!isPartial) setParams({ [name]: date });
  }
  return (
    <label className={value ? "date set" : "date"}>
      {label}
      <input
        type="date"
        max="9999-12-31"
        value={partial ?? value}
        onChange={(event) => change(event.target.value)}
        onBlur={() => setPartial(null)}
      />
    </label>
  );
}

export function FilterBar({ children }: { children?: ReactNode }) {
  const { filters, isFiltered } = useFilters();
  const { projects, models, agents } = useFilterChoices();
  const [isOpen, setOpen] = useState(false);
  const set = (name: string) => (value: string) => setParams({ [name]: value });
  return (
    <div className={isOpen ? "filters open" : "filters"}>
      <Button className="filters-toggle" icon="rules" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isFiltered ? `Filters (${Object.keys(filters).length})` : "Filters"}
      </Button>
      <div className="filter-fields">
        <Select
          label="Project"
          any="All projects"
          value={filters.project?.join(", ")}
          options={projects}
          onChange={set("project")}
        />
        <Select label="Agent" any="All agents" value={filters.tool} options={agents} onChange={set("tool")} />
        <Select
          label="Model"
          any="All models"
          value={filters.model}
          options={models}
          onChange={set("model")}
        />
        <Select
          label="Age"
          any="Any age"
          value={filters.older_than}
          options={AGES}
          onChange={set("older_than")}
        />
        <DateFilter name="from" label="From" value={filters.from} />
        <DateFilter name="to" label="To" value={filters.to} />
      </div>
      {children}
      {isFiltered && (
        <Button kind="quiet" onClick={clearFilters}>
          Clear filters
        </Button>
      )}
    </div>
  );
}
