import type { Filters, Summary } from "../../../shapes.ts";
import { queryString, request } from "../../data/http.ts";
import type { Paged } from "../../hooks/use-pages.ts";

export interface SessionPage {
  sessions: Summary[];
  /** Counted for the first page only. */
  total: number;
}

const pageSize = 100;

export const sessionPages = (filters: Filters): Paged<SessionPage> => ({
  pageSize,
  query: (offset) => ({
    queryKey: ["sessions", filters, offset],
    async queryFn({ signal }) {
      const params = { ...filters, limit: pageSize, offset, include_total: offset === 0 };
      const response = await request(`/sessions${queryString(params)}`, { signal });
      return { sessions: await response.json(), total: Number(response.headers.get("X-Total-Count")) };
    },
  }),
});
