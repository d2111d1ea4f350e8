// Questions that the tests of archiving, deleting and rules ask of a world.
import { mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { claude, newId } from "./records.ts";

export const subagentId = (agentId, root) => `agent-${agentId}@${root}`;

export const namesOf = (rows) => rows.map(({ source_session_id }) => source_session_id).sort();

export const sorted = (...values) => values.sort();

export const summaryOf = (world, sourceId) =>
  world.sessions().find(({ source_session_id }) => source_session_id === sourceId);

/** The sessions with this text in any stored byte. */
export const holdersOf = (world, text) => world.sourceIds("--contains", text);

/** What `delete` would take. */
export const selected = (world, ...selection) =>
  namesOf(world.json("delete", "--dry-run", ...selection).sessions);

export const remove = (world, ...selection) => world.json("delete", "--yes", ...selection);

export const tombstones = (world) => namesOf(world.json("tombstones", "ls"));

/** A Claude session of one exchange. `fields` go into both records. */
export function addSession(world, prompt = "Hello", fields = {}) {
  const id = newId();
  const records = claude.exchange(prompt, "Done.", { sessionId: id, ...fields });
  return { id, records, path: world.claude(id, records) };
}

export function move(from, to) {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
  return to;
}

export const writeSpill = (world, root, name, text) =>
  world.write(join(world.claudeDir, "-srv-app", root, "tool-results", name), text);

/** A call whose output the agent saved as `name`. */
export const spillingCall = (callId, name) => [
  claude.call(callId, "Bash", { command: "env" }),
  claude.result(callId, `<persisted-output>\nSaved to: /home/me/tool-results/${name}\n</persisted-output>`),
];
