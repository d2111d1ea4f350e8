import { existsSync } from "node:fs";
import { assetPath } from "../assets.ts";
import { PRICE_VERSION } from "../version.ts";
import { Archive, type Db, pragma } from "./connection.ts";
import { emptyWal, finishErasure } from "./erasure.ts";
import { explainFailure } from "./failures.ts";
import { claimArchiveFile, inspectArchiveFile } from "./files.ts";
import { pendingMigrations, readJournal, tooNew } from "./schema-state.ts";

export interface OpenOptions {
  migrationsFolder?: string;
  /** Another thread of this process has the archive open, so the file must not be inspected again. */
  isOpenInProcess?: boolean;
  /** Gets the names of the migrations that this process applied. */
  onMigrated?: (names: string[]) => void;
}

const MIGRATIONS = assetPath("migrations");
// Another command may be reading; the erasure then waits for a later one.
const LEFTOVER_ERASURE_WAIT_MS = 100;

/** Opens the archive, creating or upgrading it if needed. With nothing pending it takes no write lock. */
export async function openArchive(path: string, options: OpenOptions = {}): Promise<Archive> {
  const { migrationsFolder = MIGRATIONS, isOpenInProcess } = options;
  const archive = attach(isOpenInProcess ? path : claimArchiveFile(path));
  try {
    await archive.outsideTransaction(configure);
    const journal = readJournal(migrationsFolder);
    const pending = await archive.read((db) => pendingMigrations(db, archive.path, journal));
    if (pending.length > 0) {
      const applied = await (await import("./migrate.ts")).migrate(archive, migrationsFolder);
      options.onMigrated?.(applied);
    }
    archive.guard = async (db, mode) => {
      const { rows } = await db.$client.execute("select count(*) from __drizzle_migrations");
      if (rows[0]?.[0] !== journal.length) throw tooNew(archive.path);
      // Any write may give the rules something to do, so no writer has to remember to say so.
      if (mode === "write") await db.$client.execute("delete from meta where name = 'rules_rest'");
    };
    await finishLeftovers(archive);
    return archive;
  } catch (error) {
    archive.close();
    throw error;
  }
}

/** Opens the archive only to create or upgrade it. Returns the names of the migrations that it applied. */
export async function migrateNow(path: string): Promise<string[]> {
  let applied: string[] = [];
  const archive = await openArchive(path, { onMigrated: (names) => (applied = names) });
  await emptyWal(archive, 0).finally(() => archive.close());
  return applied;
}

/** The names of the migrations that opening would apply. It creates and changes nothing. */
export async function previewMigrations(path: string, folder = MIGRATIONS): Promise<string[]> {
  let pending = readJournal(folder);
  if (existsSync(path)) {
    const { readUntouched } = await import("./read-only.ts");
    try {
      pending = await readUntouched(inspectArchiveFile(path), (db) => pendingMigrations(db, path, pending));
    } catch (error) {
      throw explainFailure(error, path);
    }
  }
  return pending.map(({ tag }) => tag);
}

function attach(path: string): Archive {
  try {
    return new Archive(path);
  } catch (error) {
    throw explainFailure(error, path);
  }
}

async function configure(db: Db): Promise<void> {
  // On for every write, or the pages that an index merge frees would keep text that is deleted later.
  await pragma(db, "secure_delete = on");
  // With a WAL this survives any crash; a power cut can cost the last commit, which the next sync repeats.
  await pragma(db, "synchronous = normal");
}

async function finishLeftovers(archive: Archive): Promise<void> {
  const { rows } = await archive.read((db) =>
    db.$client.execute({
      sql: `select exists (select 1 from meta where name = 'price_version' and value = ?),
        exists (select 1 from meta where name = 'erasure_pending')`,
      args: [PRICE_VERSION],
    }),
  );
  if (!rows[0]?.[0]) await archive.write((await import("./reprice.ts")).reprice);
  if (rows[0]?.[1]) await finishErasure(archive, LEFTOVER_ERASURE_WAIT_MS);
}
