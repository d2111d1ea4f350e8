import { type UseQueryOptions, useQueries } from "@tanstack/react-query";

export interface Paged<Page> {
  pageSize: number;
  query: (offset: number) => UseQueryOptions<Page>;
}

/** Loads the pages that hold these rows of a virtual list, and no others. */
export function usePages<Page>({ pageSize, query }: Paged<Page>, indexes: number[], count: number) {
  const pageOf = (index: number) => Math.floor(Math.max(0, Math.min(index, count - 1)) / pageSize);
  // A little further in both directions, so that steady scrolling meets no gap.
  const numbers = [
    ...new Set(indexes.flatMap((index) => [index, index - pageSize / 2, index + pageSize / 2].map(pageOf))),
  ];
  const results = useQueries({
    queries: numbers.sort((a, b) => a - b).map((page) => query(page * pageSize)),
  });
  return {
    pageAt: (index: number) => results[numbers.indexOf(pageOf(index))]?.data,
    failed: results.find(({ isError, data }) => isError && data === undefined),
  };
}
