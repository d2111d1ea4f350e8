// What an archive holds, in forms that can be compared.
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

/** Each file under a folder, by its relative path. */
export function filesUnder(folder) {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.sort().map((path) => [relative(folder, path), readFileSync(path)]));
}

export function exportedFiles(world) {
  const out = mkdtempSync(join(world.home, "export-"));
  world.ok("export", "--all", "--as", "jsonl", "--out", out, "--no-sync");
  return filesUnder(out);
}

const mapValues = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, change(bytes)]));

export const asText = (files) => mapValues(files, String);

export const asHashes = (files) =>
  mapValues(files, (bytes) => createHash("sha1").update(bytes).digest("hex"));

export const textsIn = ({ messages }) =>
  messages.flatMap(({ blocks }) =>
    blocks.map((block) => block.text ?? block.tool_result ?? block.tool_input),
  );

export const textsOf = (world, id) => textsIn(world.json("show", id));

export const bySourceId = (world, ...flags) =>
  Object.fromEntries(world.sessions(...flags).map((session) => [session.source_session_id, session]));

/** Every session's summary, without the local ids, which depend on the order of arrival. */
export function summariesOf(world) {
  const sessions = world.sessions("--no-sync");
  const names = new Map(sessions.map(({ id, source_session_id }) => [id, source_session_id]));
  const portable = ({ id, parent_session_id, estimated_cost_usd, subagent_estimated_cost_usd, ...rest }) => [
    names.get(id),
    {
      ...rest,
      parent: names.get(parent_session_id),
      costs: [estimated_cost_usd?.toFixed(6), subagent_estimated_cost_usd.toFixed(6)],
    },
  ];
  return Object.fromEntries(sessions.map(portable));
}
