export type ErrorCode =
  | "invalid_request"
  | "confirmation_required"
  | "session_not_found"
  | "not_found"
  | "not_an_archive"
  | "schema_too_new"
  | "schema_drift"
  | "migration_failed"
  | "archive_damaged"
  | "archive_locked"
  | "disk_full"
  | "io_error";

/** A failure with a message for the user. The CLI maps its code to an exit code, the server to a status. */
export class DecantError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export const invalid = (message: string) => new DecantError("invalid_request", message);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
