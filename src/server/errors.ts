import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { DecantError, type ErrorCode, messageOf } from "../errors.ts";

export const STATUSES = {
  invalid_request: 400,
  invalid_session_id: 400,
  malformed_body: 400,
  query_required: 400,
  unknown_dimension: 400,
  confirmation_required: 400,
  unauthorized: 401,
  forbidden_host: 403,
  cross_origin_write: 403,
  not_found: 404,
  session_not_found: 404,
  not_an_archive: 409,
  schema_too_new: 409,
  schema_drift: 409,
  payload_too_large: 413,
  unsupported_media_type: 415,
  internal_error: 500,
  migration_failed: 500,
  archive_damaged: 500,
  io_error: 500,
  archive_locked: 503,
  disk_full: 507,
} as const satisfies Record<ErrorCode, ContentfulStatusCode> & Record<string, ContentfulStatusCode>;

export type ApiCode = keyof typeof STATUSES;

/** A refusal that only HTTP knows. `extras` go into the body. */
export class ApiError extends Error {
  readonly code: ApiCode;
  readonly extras: object;

  constructor(code: ApiCode, message: string, extras: object = {}) {
    super(message);
    [this.code, this.extras] = [code, extras];
  }
}

export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof DecantError) {
    return new ApiError(
      error.code,
      error.message,
      error.code === "archive_locked" ? { retryable: true } : {},
    );
  }
  // Hono's validator throws this one, for a body that does not parse.
  if (error instanceof HTTPException && error.status === 400)
    return new ApiError("malformed_body", "the body is not JSON");
  return new ApiError("internal_error", messageOf(error));
}

export const errorResponse = (c: Context, { code, message, extras }: ApiError): Response =>
  c.json(
    { error: message, code, ...extras },
    STATUSES[code],
    code === "unauthorized" ? { "WWW-Authenticate": "Bearer" } : {},
  );
