import { useQuery } from "@tanstack/react-query";
import { useMemo, useRef, useState } from "react";
import type { Filters } from "../../../shapes.ts";
import { get } from "../../data/http.ts";
import { reportError } from "../../data/notices.ts";

/** Always a set of ids, so that a session that arrives later is never selected unseen. */
export function useSelection(filters: Filters) {
  const [ticked, setIds] = useState<ReadonlySet<number>>(new Set());
  const anchor = useRef<number | null>(null);
  const allIds = () => get<number[]>("/sessions/ids", filters);
  // A session that leaves the list, through another program or a rule, leaves the selection too.
  const listed = useQuery({
    queryKey: ["/sessions/ids", filters],
    queryFn: allIds,
    enabled: ticked.size > 0,
  }).data;
  const ids = useMemo(() => (listed ? ticked.intersection(new Set(listed)) : ticked), [ticked, listed]);

  function toggle(id: number) {
    anchor.current = id;
    setIds((before) => before.symmetricDifference(new Set([id])));
  }

  /** The rows in between may never have been loaded. */
  async function extendTo(id: number) {
    const order = await allIds();
    const [from, to] = [order.indexOf(anchor.current ?? id), order.indexOf(id)];
    if (from < 0 || to < 0) return toggle(id);
    setIds((before) => before.union(new Set(order.slice(Math.min(from, to), Math.max(from, to) + 1))));
  }

  return {
    ids,
    toggle,
    extendTo: (id: number) => extendTo(id).catch(reportError),
    selectAll: () => allIds().then((all) => setIds(new Set(all)), reportError),
    clear: () => setIds(new Set()),
  };
}

export type ListSelection = ReturnType<typeof useSelection>;
