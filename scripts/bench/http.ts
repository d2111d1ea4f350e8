import { sessionsOf, timeEach } from "./cases.ts";
import { type Measure, repeat } from "./measure.ts";
import type { Program, Programs } from "./programs.ts";
import { isDecant } from "./reading.ts";

const START_TIMEOUT_MS = 30_000;
const RUNS = 200;

export interface Server {
  request(path: string, body?: unknown): Promise<Measure>;
  stop(): Promise<unknown>;
}

export async function startServer(program: Program): Promise<Server> {
  const probe = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  const port = String(probe.port);
  await probe.stop(true);
  const child = Bun.spawn([...program.command, "serve", "--port", port, "--no-sync"], {
    env: program.env,
    stdio: ["ignore", "ignore", "ignore"],
  });
  const headers = { authorization: `Bearer ${program.env.DECANT_TOKEN}`, "content-type": "application/json" };
  const server: Server = {
    async request(path, body) {
      const start = performance.now();
      const posted = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
      const response = await fetch(`http://127.0.0.1:${port}${path}`, { headers, ...posted });
      await response.arrayBuffer();
      if (!response.ok) throw new Error(`${program.name} answered ${path} with ${response.status}`);
      return { milliseconds: performance.now() - start };
    },
    stop() {
      child.kill();
      return child.exited;
    },
  };
  for (const deadline = Date.now() + START_TIMEOUT_MS; Date.now() < deadline; await Bun.sleep(50)) {
    if (await server.request("/api/stats/summary").catch(() => undefined)) return server;
  }
  await server.stop();
  throw new Error(`${program.name} did not start serving`);
}

interface Route {
  path: string;
  body?: unknown;
  isOurs?: boolean;
}

const ROUTES: Route[] = [
  { path: "/api/sessions" },
  { path: "/api/stats/summary" },
  { path: "/api/stats/by-dimension?dim=day" },
  { path: "/api/sessions/search-index" },
  { path: "/api/sessions/{id}?message_limit=100" },
  { path: "/api/search", body: { query: "error" } },
  { path: "/api/projects" },
  { path: "/api/files" },
  { path: "/api/tools/usage" },
  { path: "/api/tools/mcp-usage" },
  { path: "/api/sync", body: {}, isOurs: true },
  {
    path: "/api/sessions/batch",
    body: { action: "delete", selection: { tool: "codex" }, dry_run: true },
    isOurs: true,
  },
  { path: "/api/storage", isOurs: true },
  { path: "/api/secrets", isOurs: true },
];

export async function timeRoutes(programs: Programs): Promise<void> {
  const { source_session_id } = sessionsOf(programs.decant).reduce((a, b) =>
    b.message_count > a.message_count ? b : a,
  );
  const running = new Map<Program, { server: Server; id: number | undefined }>();
  try {
    for (const program of Object.values(programs)) {
      if (!program || !isDecant(program)) continue;
      const id = sessionsOf(program).find((one) => one.source_session_id === source_session_id)?.id;
      running.set(program, { server: await startServer(program), id });
    }
    for (const { path, body, isOurs } of ROUTES) {
      await timeEach(programs, `\`${body ? "POST" : "GET"} ${path}\``, (program) => {
        const { server, id } = running.get(program) ?? {};
        if (!server || (isOurs && program.name === "upstream")) return undefined;
        return repeat(() => server.request(path.replace("{id}", String(id)), body), RUNS);
      });
    }
  } finally {
    await Promise.all([...running.values()].map(({ server }) => server.stop()));
  }
}
