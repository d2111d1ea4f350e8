import type { Archive } from "../db/connection.ts";
import { looksInside } from "../lifecycle/filters.ts";
import type { Filters } from "../shapes.ts";
import { type ArgsOf, type ReadName, type ResultOf, runJob } from "./jobs.ts";
import { Pool } from "./pool.ts";

/**
 * Where a read runs. `quick` reads only the table of sessions, on the request thread. `long` goes to a
 * worker. `scan` may unpack every transcript, and has a worker of its own so that it delays only other scans.
 */
export type Lane = "quick" | "long" | "scan";

export const laneFor = (filters: Filters, otherwise: Lane): Lane =>
  looksInside(filters) ? "scan" : otherwise;

export class Readers {
  readonly #archive: Archive;
  readonly #pools: Record<Exclude<Lane, "quick">, Pool>;

  constructor(archive: Archive) {
    this.#archive = archive;
    this.#pools = { long: new Pool(archive.path, 2), scan: new Pool(archive.path, 1) };
  }

  run<Name extends ReadName>(
    request: Request,
    lane: Lane,
    name: Name,
    ...args: ArgsOf<Name>
  ): Promise<ResultOf<Name>> {
    const result =
      lane === "quick"
        ? runJob(this.#archive, name, args)
        : this.#pools[lane].run({ name, args }, request.signal);
    return result as Promise<ResultOf<Name>>;
  }

  /** For a deletion, whose erasure a running scan would hold up. It goes before the scans that are waiting. */
  betweenScans<T>(work: () => Promise<T>): Promise<T> {
    return this.#pools.scan.hold(work);
  }
}
