// Follows /api/events. EventSource cannot send the token, so this reads the stream itself.
import type { SyncProgress } from "../../shapes.ts";
import type { WatchEvent } from "../../watch/events.ts";
import { refresh } from "./cache.ts";
import { request } from "./http.ts";
import { createStore } from "./store.ts";

type ServerEvent = WatchEvent | { type: "hello" | "ping" };

const RETRY_MS = 1000;
const REFRESH_GAP_MS = 250;
/** The server pings every five seconds. */
const SILENCE_MS = 20_000;

export const connection = createStore<"connecting" | "live" | "lost">("connecting");
export const syncProgress = createStore<SyncProgress | null>(null);
export const syncProblem = createStore<string | null>(null);

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

let isRefreshing = false;
let isBehind = false;

/** One at a time, or a burst of changes would cancel each read before it is answered. */
async function catchUp(): Promise<void> {
  isBehind = true;
  if (isRefreshing) return;
  isRefreshing = true;
  while (isBehind) {
    isBehind = false;
    await refresh();
    await pause(REFRESH_GAP_MS);
  }
  isRefreshing = false;
}

function problemIn(event: ServerEvent): string | null {
  if (event.type === "error") return `The last sync failed: ${event.error}`;
  if (event.type !== "sync" || event.report.erased) return null;
  return "Deleted text is not yet erased, since another process is reading the archive.";
}

function handle(event: ServerEvent): void {
  if (event.type === "hello") connection.set("live");
  if (event.type === "hello" || event.type === "archive_updated") void catchUp();
  if (event.type === "sync_progress") syncProgress.set(event.progress);
  if (event.type === "hello" || event.type === "sync" || event.type === "error") {
    syncProgress.set(null);
    syncProblem.set(problemIn(event));
  }
}

async function readEvents(stop: AbortSignal): Promise<void> {
  const silence = new AbortController();
  const { body } = await request("/events", { signal: AbortSignal.any([stop, silence.signal]) });
  const reader = (body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const timer = setTimeout(() => silence.abort(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(timer));
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) handle(JSON.parse(line.slice("data:".length)));
  }
}

async function stayConnected(stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    await readEvents(stop).catch(() => {});
    if (stop.aborted) return;
    connection.set("lost");
    await pause(RETRY_MS);
  }
}

/** Hidden tabs let go, since a browser opens only six connections to a server. Returns a way to stop. */
export function followServer(): () => void {
  let current = new AbortController();
  const restart = () => {
    current.abort();
    current = new AbortController();
    if (!document.hidden) void stayConnected(current.signal);
  };
  connection.set("connecting");
  restart();
  document.addEventListener("visibilitychange", restart);
  return () => {
    current.abort();
    document.removeEventListener("visibilitychange", restart);
  };
}
