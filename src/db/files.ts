import {
  chmodSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { dirname } from "node:path";
import { DecantError, messageOf } from "../errors.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../write.ts";

/** "Dcnt", in the header's application id. */
export const APPLICATION_ID = 0x44636e74;

export const SQLITE_MAGIC = "SQLite format 3\0";
const APPLICATION_ID_AT = 68;

export const lockPath = (archive: string) => `${archive}-lock`;
export const upgradeBackupPath = (archive: string) => `${archive}-before-upgrade`;

/** The files that belong to a database, beside the main one. */
export const companionsOf = (path: string) => [
  ...["wal", "shm", "journal"].map((ending) => `${path}-${ending}`),
  lockPath(path),
  upgradeBackupPath(path),
];

export const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** Creates an empty file unless one exists. SQLite gives its WAL the same mode. */
export function createPrivateFile(path: string): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  // As `touch` leaves it.
  if (existing?.isFile() && existing.size === 0 && existing.mode & 0o077) chmodSync(path, PRIVATE_FILE);
  if (existing) return;
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  closeSync(openSync(path, "a", PRIVATE_FILE));
}

export const notOurs = (path: string) =>
  new DecantError(
    "not_an_archive",
    `${path} is not a Decant archive, or its header is damaged; it was left untouched. Choose another file with --db ` +
      "(`decant state import FILE` reads the marks in upstream Decant's database)",
  );

// Closing any descriptor of a file drops every lock that the process holds on it, SQLite's too.
const inspected = new Set<string>();

/** Creates the archive's file if there is none, and returns what `inspectArchiveFile` does. */
export function claimArchiveFile(path: string): string {
  return inspectArchiveFile(path, () => createPrivateFile(path));
}

/**
 * Makes sure that `path` is empty or ours, without SQLite, which would replay a stranger's WAL.
 * Returns the real path, so that every name for the file leads to the same lock.
 */
export function inspectArchiveFile(path: string, prepare?: () => void): string {
  try {
    refuseLoneWal(existsSync(path) ? realpathSync(path) : path);
    prepare?.();
    const real = realpathSync(path);
    if (!inspected.has(real) && !isEmptyOrOurs(real)) throw notOurs(path);
    inspected.add(real);
    return real;
  } catch (error) {
    if (error instanceof DecantError) throw error;
    throw new DecantError("io_error", `cannot open the archive ${path}: ${messageOf(error)}`);
  }
}

/** SQLite discards the WAL of an empty file, and that WAL may be all that is left of an archive. */
function refuseLoneWal(path: string): void {
  // The WAL first: a process that is creating the archive writes it last.
  if (sizeOf(`${path}-wal`) > 0 && sizeOf(path) === 0)
    throw new DecantError(
      "archive_damaged",
      `the archive ${path} is empty or missing, but ${path}-wal holds changes to it. Put the archive back, or move that file aside too`,
    );
}

function isEmptyOrOurs(path: string): boolean {
  if (!statSync(path).isFile()) return false;
  const header = Buffer.alloc(APPLICATION_ID_AT + 4);
  const descriptor = openSync(path, "r");
  try {
    if (readSync(descriptor, header) === 0) return true;
  } finally {
    closeSync(descriptor);
  }
  return (
    header.toString("latin1").startsWith(SQLITE_MAGIC) &&
    header.readUInt32BE(APPLICATION_ID_AT) === APPLICATION_ID
  );
}
