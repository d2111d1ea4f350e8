import type { Backend } from "./route.ts";

const RETRY_WAIT_MS = 1000;

/** If one of the server's own scans held the erasure up, waits for it and finishes the job. */
export async function insistOnErasure<Result extends { erased: boolean }>(
  { service, readers }: Backend,
  result: Result,
): Promise<Result> {
  if (result.erased) return result;
  return { ...result, erased: await readers.betweenScans(() => service.finishErasure(RETRY_WAIT_MS)) };
}
