import { z } from "@hono/zod-openapi";
import { answers, type Backend, body, newRouter } from "../route.ts";
import { NoFields } from "../schemas/requests.ts";
import { Storage } from "../schemas/service.ts";
import { int } from "../schemas/shape.ts";

export function storageRoutes({ service, readers }: Backend) {
  const router = newRouter();

  router.openapi(
    {
      method: "get",
      path: "/storage",
      summary: "Show what takes the space",
      responses: answers("Archived sessions are included", Storage),
    },
    async (c) => c.json(await readers.run(c.req.raw, "long", "storage"), 200),
  );

  router.openapi(
    {
      method: "post",
      path: "/storage/vacuum",
      summary: "Give the archive's free space back to the disk",
      request: { body: body(NoFields) },
      responses: answers("Done", z.object({ size_bytes: int, freed_bytes: int })),
    },
    async (c) => c.json(await service.write({ reason: "vacuum" }, "vacuum"), 200),
  );

  return router;
}
