import { z } from "@hono/zod-openapi";

type Same<A, B> = [A, keyof A] extends [B, keyof B]
  ? [B, keyof B] extends [A, keyof A]
    ? unknown
    : never
  : never;

/** A named schema that compiles only while it describes exactly `Shape`. */
export const shape =
  <Shape>(name: string) =>
  <Schema extends z.ZodType>(schema: Schema & Same<z.output<Schema>, Shape>): Schema =>
    schema.openapi(name);

export const int = z.int();
export const text = z.string();
export const flag = z.boolean();
export const maybeInt = int.nullable();
export const maybeText = text.nullable();
export const cost = z.number().nullable();
export const tool = z.enum(["claude_code", "codex"]);
