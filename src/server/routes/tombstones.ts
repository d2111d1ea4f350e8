import { z } from "@hono/zod-openapi";
import { answers, type Backend, body, newRouter } from "../route.ts";
import { Identity, Tombstone } from "../schemas/lifecycle.ts";
import { text } from "../schemas/shape.ts";

export function tombstoneRoutes({ service, readers }: Backend) {
  const router = newRouter();

  router.openapi(
    {
      method: "get",
      path: "/tombstones",
      summary: "List deleted sessions, by identity alone",
      responses: answers("Newest first", z.array(Tombstone)),
    },
    async (c) => c.json(await readers.run(c.req.raw, "long", "tombstones"), 200),
  );

  router.openapi(
    {
      method: "post",
      path: "/tombstones/lift",
      summary: "Let the next sync read deleted sessions again",
      request: { body: body(z.strictObject({ source_ids: z.array(text) })) },
      responses: answers("Those lifted, descendants included", z.object({ sessions: z.array(Identity) })),
    },
    async (c) =>
      c.json(
        { sessions: await service.write({ reason: "tombstones" }, "lift", c.req.valid("json").source_ids) },
        200,
      ),
  );

  return router;
}
