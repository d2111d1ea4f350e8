import { DecantError } from "../errors.ts";
import type { Page } from "../query/detail.ts";
import type { Detail } from "../shapes.ts";
import { ApiError } from "./errors.ts";
import type { Backend } from "./route.ts";

/** A session without its messages. For an unknown id, the error says whether the archive holds any session. */
export async function findSession(
  { readers }: Backend,
  request: Request,
  id: number,
  page?: Page,
): Promise<Detail> {
  try {
    return await readers.run(request, "quick", "outline", id, page);
  } catch (error) {
    if (!(error instanceof DecantError && error.code === "session_not_found")) throw error;
    const anySession = { include_archived: true, include_subagents: true, limit: 1 };
    const ids = await readers.run(request, "quick", "sessionIds", anySession);
    throw new ApiError(error.code, error.message, { archive_empty: ids.length === 0 });
  }
}
