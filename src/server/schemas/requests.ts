// The parts that requests share. Unknown fields are refused, since a misspelt filter would widen a selection.
import { z } from "@hono/zod-openapi";
import { flag, text } from "./shape.ts";

export const queryFlag = z
  .enum(["true", "false"])
  .transform((value) => value === "true")
  .optional();

export const queryNumber = text.regex(/^\d{1,15}$/, "expected a whole number").transform(Number);

export const positiveNumber = text
  .regex(/^[1-9]\d{0,14}$/, "expected a whole number above 0")
  .transform(Number);

export const SessionId = z.object({ id: positiveNumber });

const VALUE_FILTERS = {
  project: z
    .union([text, z.array(text)])
    .transform((folders) => [folders].flat())
    .optional()
    .describe("The session started in one of these folders, or below it"),
  tool: text.optional().describe("claude_code or codex"),
  model: text.optional(),
  from: text.optional().describe("The first start date, YYYY-MM-DD, in the server's time zone"),
  to: text.optional().describe("The last start date"),
  older_than: text.optional().describe("An age in h, d, w or y, such as 90d"),
};

/** `contains` is left out, so that the text is never part of a URL. */
export const ScopeQuery = z.strictObject({
  ...VALUE_FILTERS,
  archived: queryFlag.describe("Archived sessions only"),
  has_secret: queryFlag,
  include_archived: queryFlag,
});

export const FilterFields = z.strictObject({
  ...VALUE_FILTERS,
  archived: flag.optional(),
  contains: text.optional().describe("Exactly this text occurs in the session"),
  has_secret: flag.optional(),
});

// False could mean "not set" or "only the others", and the first would select more than the second.
const onlyTrue = z.literal(true, "expected true; leave it out to select regardless").optional();

/** For a change of state, or a rule. */
export const SelectingFields = FilterFields.extend({ archived: onlyTrue, has_secret: onlyTrue });

/** Any object, as upstream takes, unless it asks for a dry run that would not be one. */
export const NoFields = z
  .object({})
  .loose()
  .refine((body) => !body.dry_run, "this route has no dry run");
