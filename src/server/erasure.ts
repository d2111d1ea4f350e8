import type { Backend } from "./route.ts";

/** If one of the server's own scans held the erasure up, waits for it and finishes the job. */
export async function insistOnErasure<Result extends { erased: boolean }>(
  { service, readers }: Backend,
  result: Result,
): Promise<Result> {
  if (result.erased) return result;
  await readers.settled();
  return { ...result, erased: await service.finishErasure() };
}
