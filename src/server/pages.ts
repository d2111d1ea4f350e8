import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "hono";
import { getMimeType } from "hono/utils/mime";
import { assetPath } from "../assets.ts";
import { ApiError } from "./errors.ts";

const FOLDER = assetPath("dist/web");
const INDEX = "index.html";

/** A file of the web UI. Any other path gets the page, whose own router reads it. */
export function servePage(c: Context): Response {
  if (!existsSync(join(FOLDER, INDEX)))
    throw new ApiError("not_found", "the web UI is not built; run `npm run build`");
  const name = readdirSync(FOLDER).find((file) => `/${file}` === c.req.path) ?? INDEX;
  return c.body(readFileSync(join(FOLDER, name)), 200, {
    "Content-Type": getMimeType(name) ?? "application/octet-stream",
  });
}
