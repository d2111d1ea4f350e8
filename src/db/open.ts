import { assetPath } from "../assets.ts";
import { PRICE_VERSION } from "../version.ts";
import { Archive, type Db, pragma } from "./connection.ts";
import { finishErasure } from "./erasure.ts";
import { explainFailure } from "./failures.ts";
import { claimArchiveFile } from "./files.ts";
import { pendingMigrations, readJournal, tooNew } from "./schema-state.ts";

export interface OpenOptions {
  migrationsFolder?: string;
  /** Another thread of this process has the archive open, so the file must not be inspected again. */
  isOpenInProcess?: boolean;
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
    if (pending.length > 0) await (await import("./migrate.ts")).migrate(archive, migrationsFolder);
    archive.guard = async (db) => {
      const { rows } = await db.$client.execute("select count(*) from __drizzle_migrations");
      if (rows[0]?.[0] !== journal.length) throw tooNew(archive.path);
    };
    await finishLeftovers(archive);
    return archive;
  } catch (error) {
    archive.close();
    throw error;
  }
}

/** The names of the migrations that opening would apply. */
export async function previewMigrations(path: string): Promise<string[]> {
  const archive = attach(claimArchiveFile(path));
  try {
    const pending = await archive.read((db) => pendingMigrations(db, archive.path, readJournal(MIGRATIONS)));
    return pending.map(({ tag }) => tag);
  } finally {
    archive.close();
  }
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
    db.$client.execute("select name, value from meta where name in ('erasure_pending', 'price_version')"),
  );
  const values = new Map(rows.map((row) => [row[0], row[1]]));
  if (values.get("price_version") !== PRICE_VERSION)
    await archive.write((await import("./reprice.ts")).reprice);
  if (values.has("erasure_pending")) await finishErasure(archive, LEFTOVER_ERASURE_WAIT_MS);
}
