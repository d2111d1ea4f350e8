import type { Detail } from "../../../shapes.ts";
import { get } from "../../data/http.ts";
import type { Paged } from "../../hooks/use-pages.ts";

const pageSize = 50;

export const messagePages = (id: number): Paged<Detail["messages"]> => ({
  pageSize,
  query: (offset) => ({
    queryKey: ["messages", id, offset],
    queryFn: async ({ signal }) =>
      (await get<Detail>(`/sessions/${id}`, { message_limit: pageSize, message_offset: offset }, signal))
        .messages,
    // Pages can hold images and long outputs.
    gcTime: 10_000,
  }),
});
