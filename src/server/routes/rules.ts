import { z } from "@hono/zod-openapi";
import { listRules } from "../../lifecycle/rule-matching.ts";
import { type RuleChange, ruleTerms } from "../../lifecycle/rules.ts";
import { answers, type Backend, body, newRouter } from "../route.ts";
import { ERASURE, Rule, RulePreview, ruleAction } from "../schemas/lifecycle.ts";
import { positiveNumber, SelectingFields } from "../schemas/requests.ts";
import { flag, int } from "../schemas/shape.ts";

const Consent = z.strictObject({
  dry_run: flag.optional(),
  confirmed: z
    .strictObject({ archive: z.array(int), delete: z.array(int) })
    .optional()
    .describe("The `selected` ids of a preview's two plans. Without it, everything that is due is applied"),
});

const NewRule = Consent.extend({
  action: ruleAction,
  filters: SelectingFields.extend({ all: flag.optional() }),
});

const CHANGED = answers(
  "What was done, or would be",
  z.union([
    z.object({ dry_run: z.literal(true), preview: RulePreview }),
    z.object({ dry_run: z.literal(false), rule: Rule, applied: RulePreview, ...ERASURE }),
  ]),
);

const everythingIn = (preview: z.output<typeof RulePreview>) => ({
  archive: preview.archive.selected,
  delete: preview.delete.selected,
});

export function ruleRoutes({ service, readers }: Backend) {
  const router = newRouter();

  async function changeRules(
    request: Request,
    change: RuleChange,
    { dry_run, confirmed }: z.output<typeof Consent>,
  ) {
    // Any standing rule may look for secrets.
    const preview = () => readers.run(request, "scan", "rulePreview", change);
    if (dry_run) return { dry_run, preview: await preview() };
    const agreed = confirmed ?? everythingIn(await preview());
    const write = () => service.write({ reason: "rules" }, "applyRuleChange", change, agreed);
    return { dry_run: false as const, ...(await readers.betweenScans(write)) };
  }

  router.openapi(
    {
      method: "get",
      path: "/rules",
      summary: "List the rules",
      responses: answers("Oldest first", z.array(Rule)),
    },
    async (c) => c.json(await service.archive.read(listRules), 200),
  );

  router.openapi(
    {
      method: "post",
      path: "/rules",
      summary: "Add a rule",
      request: { body: body(NewRule) },
      responses: CHANGED,
    },
    async (c) => {
      const { action, filters, ...consent } = c.req.valid("json");
      return c.json(await changeRules(c.req.raw, { add: ruleTerms(action, filters) }, consent), 200);
    },
  );

  router.openapi(
    {
      method: "post",
      path: "/rules/{rule}/remove",
      summary: "Remove a rule; what it did stays done",
      request: { params: z.object({ rule: positiveNumber }), body: body(Consent) },
      responses: CHANGED,
    },
    async (c) =>
      c.json(await changeRules(c.req.raw, { remove: c.req.valid("param").rule }, c.req.valid("json")), 200),
  );

  return router;
}
