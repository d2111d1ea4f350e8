import { z } from "@hono/zod-openapi";
import { maskTitles } from "../../lifecycle/masking.ts";
import type { Action } from "../../shapes.ts";
import { findSession } from "../find-session.ts";
import { laneFor } from "../readers.ts";
import { answers, type Backend, body, newRouter } from "../route.ts";
import { action, ERASURE, Plan } from "../schemas/lifecycle.ts";
import { SelectingFields, SessionId } from "../schemas/requests.ts";
import { flag, int, text } from "../schemas/shape.ts";

const ACTIONS = { archived: "archive", deleted: "delete", visible: "unarchive" } as const;
const state = z.enum(["archived", "deleted", "visible"]);

const StateChanged = z.object({
  ok: z.literal(true),
  id: int,
  state,
  user_state: z.literal("archived").nullable().optional(),
  is_user_archived: flag.optional(),
  erased: ERASURE.erased.optional(),
});

const Selection = SelectingFields.extend({
  ids: z.array(z.union([text, int.positive()])).optional(),
  all: flag.optional(),
  ignore_missing: flag.optional(),
  with_copies: flag.optional(),
});

const Batch = z.strictObject({
  action,
  selection: Selection,
  dry_run: flag.optional(),
  undo: flag.optional().describe("With unarchive: rules still apply to these sessions"),
});

const BatchResult = z.union([
  z.object({ dry_run: z.literal(true), plan: Plan }),
  z.object({ dry_run: z.literal(false), plan: Plan, ...ERASURE }),
]);

export function stateRoutes(backend: Backend) {
  const router = newRouter();

  function apply(action: Action, selected: number[], isUndo?: boolean) {
    const write = () =>
      backend.service.write({ reason: "session_state" }, "applyPlan", { action, selected, isUndo });
    return action === "delete" ? backend.readers.betweenScans(write) : write();
  }

  router.openapi(
    {
      method: "post",
      path: "/sessions/{id}/state",
      summary: "Archive, restore or delete one session, with its subagents",
      request: { params: SessionId, body: body(z.strictObject({ state })) },
      responses: answers("Done", StateChanged),
    },
    async (c) => {
      const [{ id }, { state }] = [c.req.valid("param"), c.req.valid("json")];
      await findSession(backend, c.req.raw, id);
      const { erased } = await apply(ACTIONS[state], [id]);
      const done = { ok: true as const, id, state };
      if (state === "deleted") return c.json({ ...done, erased }, 200);
      const { user_state, is_user_archived } = (await findSession(backend, c.req.raw, id)).summary;
      return c.json({ ...done, user_state, is_user_archived }, 200);
    },
  );

  router.openapi(
    {
      method: "post",
      path: "/sessions/batch",
      summary: "Archive, restore or delete a selection, all or nothing",
      request: { body: body(Batch) },
      responses: answers("What was done, or would be", BatchResult),
    },
    async (c) => {
      const { action, selection, dry_run, undo } = c.req.valid("json");
      const plan = await backend.readers.run(
        c.req.raw,
        laneFor(selection, "long"),
        "plan",
        action,
        selection,
      );
      if (dry_run) return c.json({ dry_run, plan }, 200);
      const outcome = await apply(action, plan.selected, undo);
      return c.json({ dry_run: false as const, ...outcome, plan: maskTitles(outcome.plan, selection) }, 200);
    },
  );

  return router;
}
