// What the files in routes/ are built from.
import { OpenAPIHono, type z } from "@hono/zod-openapi";
import { type ApiCode, ApiError } from "./errors.ts";
import type { Readers } from "./readers.ts";
import { Failure } from "./schemas/service.ts";
import type { Service } from "./service.ts";

export interface Backend {
  service: Service;
  readers: Readers;
}

interface Connection {
  /** Cuts off an answer that has begun and cannot be finished. */
  abandon(error: unknown): void;
}

const json = <Schema>(schema: Schema) => ({ content: { "application/json": { schema } } });

export const body = <Schema extends z.ZodType>(schema: Schema) => ({ ...json(schema), required: true });

export const FAILURES = {
  "4XX": { description: "Refused", ...json(Failure) },
  "5XX": { description: "Failed", ...json(Failure) },
};

export const answers = <Schema extends z.ZodType>(description: string, schema: Schema) => ({
  200: { description, ...json(schema) },
  ...FAILURES,
});

/** Upstream has a code of its own for a bad value in these fields. */
const FIELD_CODES: Record<string, ApiCode> = { id: "invalid_session_id", dim: "unknown_dimension" };

/** Names the first field that is wrong, and never quotes its value, which may be a secret. */
function refusal({ issues: [issue] }: z.ZodError): ApiError {
  const field = issue?.path.join(".") ?? "";
  return new ApiError(
    FIELD_CODES[field] ?? "invalid_request",
    [field, issue?.message].filter(Boolean).join(": "),
    issue?.code === "invalid_value" ? { allowed: issue.values } : {},
  );
}

export const newRouter = () =>
  new OpenAPIHono<{ Bindings: Connection }>({
    defaultHook(result) {
      if (!result.success) throw refusal(result.error);
    },
  });
