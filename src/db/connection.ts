import { pathToFileURL } from "node:url";
import { type Client, createClient, type Transaction } from "@libsql/client/sqlite3";
import type { LibSQLDatabase } from "drizzle-orm/libsql";
import { drizzle } from "drizzle-orm/libsql/sqlite3";
import { explainFailure } from "./failures.ts";

export type Db = LibSQLDatabase & { $client: Pick<Transaction, "execute"> };
type Mode = "deferred" | "write";
type Work<T> = (db: Db) => Promise<T>;

/** Writers queue behind each other, and a vacuum or a large delete can take minutes. */
export const WRITE_WAIT_MS = 10 * 60_000;

// Pragmas belong to a connection, so there is exactly one.
export const connect = (path: string, timeout: number): Client =>
  createClient({ url: pathToFileURL(path).href, concurrency: 1, timeout });

const wrap = (client: Client | Transaction): Db => drizzle({ client: client as Client });

/** One connection to an archive. Its users take turns, since a connection has one transaction at a time. */
export class Archive {
  readonly path: string;
  /** Runs first in every transaction. */
  guard: ((db: Db, mode: Mode) => Promise<void>) | undefined;
  hasWritten = false;
  readonly #client: Client;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(path: string) {
    this.path = path;
    this.#client = connect(path, WRITE_WAIT_MS);
  }

  /** Sees one snapshot, and never waits for a writer: a write in it fails at once if another has come between. */
  read<T>(work: Work<T>): Promise<T> {
    return this.#takeTurn(() => this.#transact("deferred", work));
  }

  /** All or nothing. */
  write<T>(work: Work<T>): Promise<T> {
    this.hasWritten = true;
    return this.#takeTurn(() => this.#transact("write", work));
  }

  /** For pragmas, checkpoints and VACUUM, which a transaction does not allow. */
  outsideTransaction<T>(work: Work<T>): Promise<T> {
    return this.#takeTurn(() => work(wrap(this.#client)));
  }

  close(): void {
    this.#client.close();
  }

  #takeTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(work).catch((error: unknown) => {
      throw explainFailure(error, this.path);
    });
    this.#turn = result.catch(() => {});
    return result;
  }

  async #transact<T>(mode: Mode, work: Work<T>): Promise<T> {
    const transaction = await this.#client.transaction(mode);
    try {
      const db = wrap(transaction);
      await this.guard?.(db, mode);
      const result = await work(db);
      await transaction.commit();
      return result;
    } finally {
      // Rolls back unless committed, and stays quiet if SQLite has already rolled back.
      transaction.close();
    }
  }
}

export async function pragma(db: Db, statement: string): Promise<unknown> {
  return (await db.$client.execute(`pragma ${statement}`)).rows[0]?.[0];
}
