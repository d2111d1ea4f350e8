import { claude, codex } from "../support/records.ts";
import { World } from "../support/world.ts";

export const CHILD = "agent-a1@alpha";

/** Three sessions in two projects, on three days. `alpha` has a subagent and tool calls. */
export function smallHistory(options) {
  const world = new World(options);
  world.claude("alpha", [
    ...claude.exchange("Fix the flaky walrus test"),
    claude.call("read-1", "Read", { file_path: "/srv/app/main.ts" }),
    claude.result("read-1", "a => b"),
    claude.call("mcp-1", "mcp__docs__find", { topic: "tusks" }),
    claude.result("mcp-1", "no such topic", { is_error: true }),
    ...claude.spawn("task-1", "a1"),
  ]);
  world.subagent("alpha", "a1", claude.exchange("Look into the narwhal"), {
    sidecar: { toolUseId: "task-1" },
  });
  const elsewhere = { cwd: "/srv/client", timestamp: "2026-03-11T12:00:00.000Z" };
  world.claude("beta", claude.exchange("The password is Zebra9Quartz", "Noted.", elsewhere), {
    project: "-srv-client",
  });
  const timestamp = "2026-03-12T12:00:00.000Z";
  world.codex("gamma", [
    codex.header("gamma", { timestamp }),
    ...codex.turn("Feed the walrus", "Fed.", { timestamp }),
  ]);
  return world;
}

export const manyExchanges = (count, filler = "") =>
  Array.from({ length: count }, (_, at) =>
    claude.exchange(`Question ${at} ${filler}`, `Answer ${at}`),
  ).flat();
