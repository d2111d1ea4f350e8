import { claude, codex } from "../support/records.ts";
import { World } from "../support/world.ts";

export const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

export const on = (day, cwd = "/srv/app") => ({ timestamp: `2026-03-${day}T12:00:00.000Z`, cwd });

/** Newest first: Tune the cache (Codex), Write the invoice (with a subagent), Fix the login. */
export function smallHistory() {
  const world = new World();
  world.claude("login", claude.exchange("Fix the login", "The cookie had expired.", on("01")));
  const acme = on("05", "/clients/acme");
  const spawn = claude.spawn("call-1", "helper").map((record) => ({ ...record, ...acme }));
  world.claude("invoice", [...claude.exchange("Write the invoice", "It is in the drawer.", acme), ...spawn]);
  world.subagent("invoice", "helper", claude.exchange("Add up the hours", "Forty, says the ledger.", acme));
  world.codex("cache", [
    codex.header("cache"),
    ...codex.turn("Tune the cache", "It now holds a cookie jar."),
  ]);
  return world;
}

export const SMALL_TITLES = ["Tune the cache", "Write the invoice", "Fix the login"];

/** "Task 0" is the newest. Every fifth is in /srv/rare. */
export function manySessions(count) {
  const world = new World();
  for (let at = 0; at < count; at++) {
    const timestamp = new Date(Date.UTC(2026, 2, 1) - at * 3_600_000).toISOString();
    const cwd = at % 5 === 0 ? "/srv/rare" : "/srv/app";
    world.claude(`task-${at}`, claude.exchange(`Task ${at}`, "Done.", { timestamp, cwd }));
  }
  return world;
}

const REPLY = [
  "## Findings",
  "The **parser** drops `null`; see [the guide](https://example.com/guide).",
  "| Case | Count |\n|---|--:|\n| empty | 2 |",
  '```ts\n// Counted once\nconst answer: number = parse("42");\n```',
].join("\n\n");

/** One session with a block of every kind. */
export function addRichSession(world) {
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PIXEL } };
  world.claude("rich", [
    claude.user([{ type: "text", text: "Review the parser" }, image]),
    claude.assistant([{ type: "thinking", thinking: "Nulls look suspicious" }]),
    claude.assistant(REPLY),
    claude.call("edit", "Edit", {
      file_path: "/srv/app/parse.ts",
      old_string: "same\nbefore",
      new_string: "same\nafter",
    }),
    claude.result("edit", "Edited"),
    claude.call("run", "Bash", { command: "npm test" }),
    claude.result("run", `\x1b[31mfailed\x1b[0m\n${"line\n".repeat(5000)}the very end`, { is_error: true }),
  ]);
  return world;
}
