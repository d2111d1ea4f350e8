import { z } from "@hono/zod-openapi";
import type * as Shapes from "../../shapes.ts";
import { FilterFields } from "./requests.ts";
import { flag, int, maybeText, shape, text, tool } from "./shape.ts";

export const action = z.enum(["archive", "unarchive", "delete"]);
export const ruleAction = z.enum(["archive", "delete", "keep"]);

export const ERASURE = {
  erased: flag.describe("False while another process's read keeps deleted text in the write-ahead log"),
  freelist_bytes: int,
};

export const Identity = z.object({ tool, source_session_id: text });

export const PlannedSession = shape<Shapes.PlannedSession>("PlannedSession")(
  Identity.extend({
    id: int,
    title: maybeText,
    project_path: maybeText,
    started_at: maybeText,
    ended_at: maybeText,
    is_subagent: flag,
    size_bytes: int,
  }),
);

export const Plan = shape<Shapes.Plan>("Plan")(
  z.object({
    action,
    selected: z.array(int),
    sessions: z.array(PlannedSession),
    copies_in: z.array(PlannedSession),
    parents_keeping: z.array(PlannedSession),
    sources_remaining: z.array(text),
    without_source: z.array(int),
  }),
);

export const Rule = shape<Shapes.Rule>("Rule")(
  z.object({
    id: int,
    action: ruleAction,
    filters: FilterFields.extend({ project: z.array(text).optional() }),
    created_at: text,
  }),
);

export const RulePreview = shape<Shapes.RulePreview>("RulePreview")(
  z.object({ archive: Plan, delete: Plan, kept: z.array(PlannedSession) }),
);

export const Tombstone = shape<Shapes.Tombstone>("Tombstone")(
  Identity.extend({ source_path: maybeText, deleted_at: text }),
);
