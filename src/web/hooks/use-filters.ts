import { useMemo } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";
import type { Filters } from "../../shapes.ts";
import { queryString } from "../data/http.ts";

const SINGLE = ["tool", "model", "from", "to", "older_than"] as const;

/** Changes some of the address's parameters and keeps the others. An empty value removes one. */
export function setParams(changes: Record<string, string | undefined>): void {
  const kept = [...new URLSearchParams(location.search)].filter(([name]) => !(name in changes));
  const given = Object.entries(changes).filter((pair): pair is [string, string] => Boolean(pair[1]));
  const search = String(new URLSearchParams([...kept, ...given]));
  navigate(location.pathname + (search && `?${search}`), { replace: true });
}

export const clearFilters = () =>
  setParams(Object.fromEntries(["project", ...SINGLE].map((name) => [name, ""])));

export const useParam = (name: string) => new URLSearchParams(useSearch()).get(name) ?? "";

/** The address is the only place where filters are kept. */
export function useFilters() {
  const search = useSearch();
  return useMemo(() => {
    const params = new URLSearchParams(search);
    const filters: Filters = {};
    const project = params.getAll("project").filter(Boolean);
    if (project.length > 0) filters.project = project;
    for (const name of SINGLE) if (params.get(name)) filters[name] = params.get(name) as string;
    return { filters, isFiltered: queryString(filters) !== "" };
  }, [search]);
}
