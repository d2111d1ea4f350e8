import { VERSION } from "../version.ts";
import { ApiError, asApiError, errorResponse, STATUSES } from "./errors.ts";
import { bearerToken, jsonBody, loopbackHost, noQuery, ownOriginWrites, privateHeaders } from "./guards.ts";
import { servePage } from "./pages.ts";
import { Readers } from "./readers.ts";
import { newRouter } from "./route.ts";
import { eventRoutes } from "./routes/events.ts";
import { ruleRoutes } from "./routes/rules.ts";
import { searchRoutes } from "./routes/search.ts";
import { sessionRoutes } from "./routes/sessions.ts";
import { stateRoutes } from "./routes/state.ts";
import { statsRoutes } from "./routes/stats.ts";
import { storageRoutes } from "./routes/storage.ts";
import { syncRoutes } from "./routes/sync.ts";
import { tombstoneRoutes } from "./routes/tombstones.ts";
import type { Service } from "./service.ts";

/** `hangUp` closes the connection, so that the client does not take half an answer for a whole one. */
export type Handler = (request: Request, hangUp: () => void) => Response | Promise<Response>;

export interface HandlerOptions {
  /** Null leaves the API open to everyone on this machine. */
  token: string | null;
  /** Told of failures that are not the client's fault. */
  onFailure(error: Error): void;
}

const GROUPS = [
  ...[sessionRoutes, stateRoutes, searchRoutes, statsRoutes, storageRoutes],
  ...[ruleRoutes, tombstoneRoutes, syncRoutes, eventRoutes],
];

export function createHandler(service: Service, { token, onFailure }: HandlerOptions): Handler {
  const app = newRouter();
  app.use(privateHeaders, loopbackHost, ownOriginWrites);
  if (token !== null) app.use("/api/*", bearerToken(token));
  app.post("/api/*", jsonBody, noQuery);

  const backend = { service, readers: new Readers(service.archive) };
  for (const routes of GROUPS) app.route("/api", routes(backend));
  app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  app.doc31("/api/openapi.json", {
    openapi: "3.1.0",
    info: { title: "Decant", version: VERSION },
    security: [{ token: [] }],
  });

  app.all("/api/*", (c) => c.notFound());
  app.get("*", servePage);
  app.notFound((c) =>
    errorResponse(c, new ApiError("not_found", `there is no route ${c.req.method} ${c.req.path}`)),
  );
  function explain(request: Request, error: unknown): ApiError {
    const failure = asApiError(error);
    if (STATUSES[failure.code] >= 500 && !request.signal.aborted) onFailure(failure);
    return failure;
  }
  app.onError((error, c) => errorResponse(c, explain(c.req.raw, error)));
  return (request, hangUp) =>
    app.fetch(request, {
      abandon(error: unknown) {
        explain(request, error);
        hangUp();
      },
    });
}
