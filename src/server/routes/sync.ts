import { z } from "@hono/zod-openapi";
import { answers, type Backend, body, newRouter } from "../route.ts";
import { NoFields } from "../schemas/requests.ts";
import { Report, Status } from "../schemas/service.ts";

export function syncRoutes({ service }: Backend) {
  const router = newRouter();

  router.openapi(
    {
      method: "post",
      path: "/sync",
      summary: "Bring the archive up to date, and apply the rules",
      request: { body: body(NoFields) },
      responses: answers("The report of a sync that began after the request", Report),
    },
    async (c) => c.json(await service.syncs.request("manual"), 200),
  );

  for (const path of ["/sync-status", "/metadata/sync-status"]) {
    router.openapi(
      {
        method: "get",
        path,
        summary: "Show how the last sync went",
        responses: answers("Of this process", Status),
      },
      (c) => c.json({ ...service.syncs.status, timestamp: new Date().toISOString() }, 200),
    );
  }

  router.openapi(
    {
      method: "get",
      path: "/health",
      summary: "Tell whether the server is up",
      security: [],
      responses: answers("It is", z.object({ ok: z.literal(true) })),
    },
    (c) => c.json({ ok: true as const }, 200),
  );

  return router;
}
