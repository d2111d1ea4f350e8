import type { Detail, Message } from "../../../shapes.ts";
import { get } from "../../data/http.ts";
import type { Paged } from "../../hooks/use-pages.ts";

const pageSize = 50;

export async function readMessages(id: number, offset: number, limit: number, signal: AbortSignal) {
  return (await get<Detail>(`/sessions/${id}`, { message_limit: limit, message_offset: offset }, signal))
    .messages;
}

export const messagePages = (id: number): Paged<Message[]> => ({
  pageSize,
  query: (offset) => ({
    queryKey: ["messages", id, offset],
    queryFn: ({ signal }) => readMessages(id, offset, pageSize, signal),
    // Pages can hold images and long outputs.
    gcTime: 10_000,
  }),
});
