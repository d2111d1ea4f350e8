import { DecantError, messageOf } from "../errors.ts";

export function sqliteCodeOf(error: unknown): string | undefined {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if ("code" in cause && String(cause.code).startsWith("SQLITE_")) return String(cause.code);
  }
  return undefined;
}

export const damaged = (path: string, detail: string) =>
  new DecantError(
    "archive_damaged",
    `the archive ${path} is damaged (${detail}). Decant will not overwrite it: restore a backup, or move it aside, with its -wal file, and sync again`,
  );

/** Turns a database failure into one that names its cause. */
export function explainFailure(error: unknown, path: string): unknown {
  // Drizzle's wrapper quotes the query's parameters, which can be transcript text.
  const cause = error instanceof Error && "params" in error ? error.cause : error;
  const code = sqliteCodeOf(cause) ?? "";
  const is = (...names: string[]) => names.some((name) => code.startsWith(`SQLITE_${name}`));
  if (is("FULL"))
    return new DecantError("disk_full", `the disk that holds ${path} is full; the last change was undone`);
  if (is("BUSY", "LOCKED")) return new DecantError("archive_locked", `another process keeps ${path} locked`);
  if (is("CORRUPT", "NOTADB")) return damaged(path, messageOf(cause));
  if (is("IOERR", "CANTOPEN", "READONLY", "PERM")) {
    return new DecantError(
      "io_error",
      `cannot use ${path} (${messageOf(cause)}); check its disk's space and permissions`,
    );
  }
  if (cause instanceof Error && "code" in cause && String(cause.code).startsWith("ZSTD_")) {
    return damaged(path, `a stored block does not decompress: ${cause.message}`);
  }
  if (cause instanceof SyntaxError && cause.message.includes("JSON"))
    return damaged(path, "a stored value is not valid JSON");
  return cause;
}
