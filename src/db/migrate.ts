import { existsSync, rmSync } from "node:fs";
import { sql } from "drizzle-orm";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import { DecantError, messageOf } from "../errors.ts";
import { PRICE_VERSION } from "../version.ts";
import { selectRows, selectValues } from "./bulk.ts";
import { type Archive, type Db, pragma } from "./connection.ts";
import { requireErasure } from "./erasure.ts";
import { damaged } from "./failures.ts";
import { APPLICATION_ID, upgradeBackupPath } from "./files.ts";
import { lock } from "./lock.ts";
import { copyDatabase } from "./maintenance.ts";
import { writeMeta } from "./meta.ts";
import { pendingMigrations, readJournal, SEAL } from "./schema-state.ts";

const PAGE_SIZE = 4096;

// The same table as Drizzle's migrator makes, so that drizzle-kit agrees with us.
const CREATE_HISTORY =
  "create table if not exists __drizzle_migrations (id SERIAL PRIMARY KEY, hash text NOT NULL, created_at numeric)";

/**
 * Applies what is pending, all or nothing, and returns its names. Drizzle's own migrator reads the
 * applied state outside any lock and checks nothing afterwards.
 */
export async function migrate(archive: Archive, folder: string): Promise<string[]> {
  const release = await lock(archive.path);
  try {
    const journal = readJournal(folder);
    const pending = await archive.read((db) => pendingMigrations(db, archive.path, journal));
    if (pending.length === 0) return [];
    const migrations = readMigrationFiles({ migrationsFolder: folder }).slice(-pending.length);
    if (pending.length === journal.length) await create(archive, migrations);
    else await upgrade(archive, migrations);
    return pending.map(({ tag }) => tag);
  } finally {
    release();
  }
}

async function create(archive: Archive, migrations: MigrationMeta[]): Promise<void> {
  await archive.outsideTransaction(async (db) => {
    await pragma(db, `page_size = ${PAGE_SIZE}`);
    // Before WAL mode, so that the id is in the main file for `claimArchiveFile` to see.
    await pragma(db, `application_id = ${APPLICATION_ID}`);
    await pragma(db, "journal_mode = wal");
  });
  await archive.write(async (db) => {
    await apply(db, migrations);
    await writeMeta(db, "price_version", PRICE_VERSION);
  });
}

async function upgrade(archive: Archive, migrations: MigrationMeta[]): Promise<void> {
  const backup = upgradeBackupPath(archive.path);
  // The copy that an earlier attempt left may be the only sound one.
  if (existsSync(backup) && !(await isIntact(archive)))
    throw damaged(archive.path, `an unfinished upgrade left a copy in ${backup}`);
  rmSync(backup, { force: true });
  await copyDatabase(archive, backup);
  // Inside a transaction this pragma does nothing, and rebuilding a table would empty its children.
  await archive.outsideTransaction((db) => pragma(db, "foreign_keys = off"));
  try {
    await archive.write(async (db) => {
      await keepingIdCounters(db, () => apply(db, migrations));
      await verify(db);
      // Has the backup removed, by the next command if this one is killed.
      await requireErasure(db);
    });
  } catch (error) {
    const isUnchanged = await isIntact(archive);
    if (isUnchanged) rmSync(backup, { force: true });
    const outcome = isUnchanged
      ? "It is unchanged, and the earlier release still opens it"
      : `A copy is in ${backup}`;
    throw new DecantError(
      "migration_failed",
      `cannot upgrade ${archive.path}: ${messageOf(error)}. ${outcome}`,
    );
  } finally {
    await archive.outsideTransaction((db) => pragma(db, "foreign_keys = on"));
  }
}

async function apply(db: Db, migrations: MigrationMeta[]): Promise<void> {
  await db.$client.execute(CREATE_HISTORY);
  for (const { sql: statements, hash, folderMillis } of migrations) {
    for (const statement of statements) if (statement.trim()) await db.$client.execute(statement);
    await db.$client.execute({
      sql: "insert into __drizzle_migrations (hash, created_at) values (?, ?)",
      args: [hash, BigInt(folderMillis)],
    });
  }
  await db.$client.execute(`insert or replace into meta values ('schema_seal', ${SEAL})`);
}

/** A rebuilt table would count on from its highest row, and give a deleted session's id to another. */
async function keepingIdCounters(db: Db, work: () => Promise<void>): Promise<void> {
  const counters = await selectRows(
    db,
    { name: sql<string>`name`, seq: sql<number>`seq` },
    sql`sqlite_sequence`,
  );
  await work();
  for (const { name, seq } of counters) {
    await db.run(sql`delete from sqlite_sequence where name = ${name} and seq < ${seq}`);
    await db.run(sql`insert into sqlite_sequence select name, ${BigInt(seq)} from sqlite_schema
      where name = ${name} and name not in (select name from sqlite_sequence)`);
  }
}

async function verify(db: Db): Promise<void> {
  const orphaned = await pragma(db, "foreign_key_check");
  if (orphaned !== undefined) throw new Error(`rows of ${orphaned} would lose their parent`);
  const [verdict] = await selectValues(db, sql<string>`quick_check`, sql`pragma_quick_check(1)`);
  if (verdict !== "ok") throw new Error(verdict);
}

const isIntact = (archive: Archive) =>
  archive.read(verify).then(
    () => true,
    () => false,
  );
