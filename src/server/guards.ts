import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { ApiError } from "./errors.ts";
import { isLoopback } from "./loopback.ts";

const MAX_BODY_MIB = 8;

const PRIVATE_HEADERS = Object.entries({
  "Cache-Control": "no-store",
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
});

export const privateHeaders: MiddlewareHandler = (c, next) => {
  for (const [name, value] of PRIVATE_HEADERS) c.header(name, value);
  return next();
};

/** A page whose own name resolves to this machine still sends that name. Any port passes, as a tunnel may change it. */
export const loopbackHost: MiddlewareHandler = (c, next) => {
  const host = c.req.header("Host") ?? new URL(c.req.url).host;
  if (isLoopback(host.replace(/:\d+$/, "").toLowerCase())) return next();
  throw new ApiError(
    "forbidden_host",
    "the Host header must name this machine: localhost, 127.0.0.1 or [::1]",
  );
};

export const ownOriginWrites: MiddlewareHandler = (c, next) => {
  if (c.req.method === "GET" || c.req.method === "HEAD") return next();
  const origin = c.req.header("Origin");
  const isForeign = origin !== undefined && !isLoopback(URL.parse(origin)?.hostname ?? "");
  if (!isForeign && c.req.header("Sec-Fetch-Site") !== "cross-site") return next();
  throw new ApiError("cross_origin_write", "a page from another site may not send this request");
};

const digestOf = (text: string) => createHash("sha256").update(text).digest();

export function bearerToken(token: string): MiddlewareHandler {
  const expected = digestOf(token);
  return (c, next) => {
    const [, given = ""] = /^Bearer +(.+)$/i.exec(c.req.header("Authorization") ?? "") ?? [];
    if (c.req.path === "/api/health" || timingSafeEqual(digestOf(given), expected)) return next();
    throw new ApiError(
      "unauthorized",
      "send the token that `decant serve` printed, as `Authorization: Bearer TOKEN`",
    );
  };
}

const limitBody = bodyLimit({
  maxSize: MAX_BODY_MIB << 20,
  onError() {
    throw new ApiError("payload_too_large", `the body is larger than ${MAX_BODY_MIB} MiB`);
  },
});

/** A browser sends this type to another origin only after asking, and is never told yes. */
export const jsonBody: MiddlewareHandler = (c, next) => {
  if (/^application\/json\s*(?:;|$)/i.test(c.req.header("Content-Type") ?? "")) return limitBody(c, next);
  throw new ApiError("unsupported_media_type", "send the body as Content-Type: application/json");
};

/** A `?dry_run=true` that was passed over would delete for real. */
export const noQuery: MiddlewareHandler = (c, next) => {
  if (new URL(c.req.url).search === "") return next();
  throw new ApiError("invalid_request", "a POST takes no query parameters; put them in the JSON body");
};
