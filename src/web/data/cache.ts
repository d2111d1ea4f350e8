// Everything read from the server lives here, in memory only.
import { type Query, QueryClient, useQuery } from "@tanstack/react-query";
import { get, hasCode } from "./http.ts";

export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      // The server says when something changed.
      staleTime: Number.POSITIVE_INFINITY,
      gcTime: 60_000,
      // Loopback works while the machine is offline.
      networkMode: "always",
      retry: (failures, error) => failures < 5 && hasCode(error, "archive_locked", "service_starting"),
    },
    mutations: { networkMode: "always" },
  },
});

/** For a plan or a scan, which must not change while a person reads it. */
export const SNAPSHOT = { meta: { isSnapshot: true }, gcTime: 0 };

export function useApi<T>(path: string, params: object = {}) {
  return useQuery({ queryKey: [path, params], queryFn: ({ signal }) => get<T>(path, params, signal) });
}

const followsArchive = (query: Query) => !query.meta?.isSnapshot;

/** Reads what is on screen again, and forgets the rest, which may have been deleted. */
export async function refresh(): Promise<void> {
  cache.removeQueries({ predicate: followsArchive, type: "inactive" });
  // A first read that is under way is joined rather than restarted, and may have missed the change.
  const firstReads = cache.getQueryCache().findAll({
    predicate: (query) => followsArchive(query) && query.state.data === undefined,
    fetchStatus: "fetching",
  });
  await cache.invalidateQueries({ predicate: followsArchive });
  await cache.invalidateQueries({ predicate: (query) => firstReads.includes(query) });
}
