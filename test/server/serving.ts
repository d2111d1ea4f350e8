import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, vi } from "vitest";
import { ROOT } from "../support/runtimes.ts";

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

/** Starts a command that runs until it is stopped, and waits for its `ready` event. */
export async function startUntilReady(world, args, options) {
  const started = world.start([...args, "--json"], options);
  const stop = (signal = "SIGTERM") => {
    started.child.kill(signal);
    return started.done;
  };
  onTestFinished(() => stop("SIGKILL"));
  const events = (type) =>
    started.output.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((event) => !type || event.type === type);
  await eventually(() => expect(events("ready"), started.output.stderr).toHaveLength(1));
  return { ...started, events, stop };
}

/** A server on a free port. It has synced once, and syncs again only when asked, unless it `watches`. */
export async function serve(world, { flags = [], env = {}, watches = false } = {}) {
  const args = ["serve", "--port", "0", ...(watches ? [] : ["--no-sync"]), ...flags];
  const running = await startUntilReady(world, args, { env });
  const server = new Server(running);
  if (!watches) await server.post("/api/sync", {});
  return server;
}

export class Server {
  constructor(running) {
    Object.assign(this, running);
    this.url = new URL(running.events("ready")[0].url);
    this.token = this.url.searchParams.get("token");
  }

  /** Through node:http, since fetch may drop a Host or Origin header. A header that is null is left out. */
  async open(path, { method = "GET", headers = {}, body } = {}) {
    const usual = {
      authorization: this.token && `Bearer ${this.token}`,
      "content-type": body === undefined ? null : "application/json",
    };
    const sent = Object.fromEntries(
      Object.entries({ ...usual, ...headers }).filter(([, value]) => value !== null),
    );
    const pending = request({
      host: this.url.hostname,
      port: this.url.port,
      path,
      method,
      headers: sent,
      agent: false,
    });
    pending.end(typeof body === "object" ? JSON.stringify(body) : body);
    const [response] = await once(pending, "response");
    pending.on("error", () => {});
    return response.setEncoding("utf8");
  }

  async send(path, options) {
    const response = await this.open(path, options);
    const text = (await Array.fromAsync(response)).join("");
    const isJson = text && response.headers["content-type"]?.startsWith("application/json");
    return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  /** The body of a request that must succeed. */
  async get(path, options) {
    const { status, body } = await this.send(path, options);
    expect(status, `${path} ${JSON.stringify(body)}`).toBe(200);
    return body;
  }

  post(path, body) {
    return this.get(path, { method: "POST", body });
  }

  /** A status and an error's code. With a body, the request is a POST. */
  async refusal(path, body, headers) {
    const response = await this.send(path, { method: body === undefined ? "GET" : "POST", body, headers });
    return `${response.status} ${response.body.code}`;
  }

  async ids(query = "") {
    return (await this.get(`/api/sessions?${query}`)).map((session) => session.source_session_id).sort();
  }

  async idOf(sourceId) {
    const sessions = await this.get("/api/sessions?include_archived=true&include_subagents=true&limit=100");
    return sessions.find((session) => session.source_session_id === sourceId).id;
  }

  /** A list that grows as /api/events sends frames. */
  async follow() {
    const [response, frames] = [await this.open("/api/events"), []];
    let unread = "";
    response.on("error", () => {});
    response.on("data", (text) => {
      const parts = (unread + text).split("\n\n");
      unread = parts.pop();
      for (const part of parts) {
        const [, name, data] = /^event: (.*)\ndata: (.*)$/.exec(part);
        frames.push({ name, ...JSON.parse(data) });
      }
    });
    await eventually(() => expect(frames).not.toEqual([]));
    return frames;
  }
}

/** Another process that keeps a transaction open on a database. Returns the way to end it. */
export async function holdTransaction(path, mode) {
  const script = `import { createClient } from "@libsql/client/sqlite3";
    const held = await createClient({ url: "file:" + process.env.HELD, timeout: 10000 }).transaction(process.env.MODE);
    await held.execute("select count(*) from sqlite_schema");
    console.log("holding");
    process.stdin.resume().on("end", () => held.close());`;
  const child = spawn(`${ROOT}/node_modules/.bin/bun`, ["-e", script], {
    cwd: ROOT,
    env: { ...process.env, HELD: path, MODE: mode },
  });
  onTestFinished(() => child.kill());
  await once(child.stdout, "data");
  return () => {
    child.stdin.end();
    return once(child, "close");
  };
}

export const upgradeElsewhere = (world) =>
  world.sql("insert into __drizzle_migrations (hash, created_at) values ('newer', 99999999999999)");
