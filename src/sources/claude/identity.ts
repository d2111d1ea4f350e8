import { readFileSync, statSync } from "node:fs";
import { basename, sep } from "node:path";
import { type Json, label, object, parseJson } from "../json.ts";
import type { Header, Place, SideFileOwner } from "../types.ts";
import { SIDECAR_ENDING, sidecarOf } from "./layout.ts";

const AGENT_PREFIX = "agent-";
const SESSION_SUBFOLDERS = ["subagents", "tool-results"];
const MAX_SIDECAR_BYTES = 1 << 20;

/** The root comes last so that a prefix of the root's id names the root alone. */
export const subagentSourceId = (agentId: string, root: string) => `${AGENT_PREFIX}${agentId}@${root}`;

/** Splits a path into the project folder and what lies below it. */
function locate(path: string) {
  const segments = path.split(sep);
  // Claude Code nests at most `subagents/workflows/<run>/<file>`; a folder further up is the user's own.
  const subfolder = segments.findLastIndex(
    (segment, at) => SESSION_SUBFOLDERS.includes(segment) && at >= Math.max(2, segments.length - 4),
  );
  const projectAt = Math.max(0, subfolder === -1 ? segments.length - 2 : subfolder - 2);
  const below = segments.slice(projectAt + 1);
  return { project: segments[projectAt] || "-", below, root: subfolder === -1 ? undefined : below[0] };
}

export function place(path: string): Place {
  const { project, below, root } = locate(path);
  return {
    name:
      root === undefined || basename(path).startsWith(AGENT_PREFIX)
        ? basename(path)
        : below.slice(1).join("/"),
    layoutPath: ["claude", "projects", project, ...below].join("/"),
    inAgentArchive: false,
  };
}

export function sideFileOwner(path: string): SideFileOwner {
  const { below, root = "" } = locate(path);
  const name = basename(path);
  if (below[1] === "tool-results") return { sourceSessionId: root, spillName: below[2] ?? name };
  if (!name.endsWith(SIDECAR_ENDING)) return { sourceSessionId: root };
  return {
    sourceSessionId: subagentSourceId(name.slice(AGENT_PREFIX.length, -SIDECAR_ENDING.length), root),
    transcript: `${path.slice(0, -SIDECAR_ENDING.length)}.jsonl`,
  };
}

export async function identify(path: string, records: AsyncIterable<Json>): Promise<Header | undefined> {
  const name = basename(path, ".jsonl");
  for await (const record of records) {
    if (record.type !== "user" && record.type !== "assistant") continue;
    if (name.startsWith(AGENT_PREFIX)) return subagentHeader(path, name.slice(AGENT_PREFIX.length), record);
    return {
      sourceSessionId: name,
      isSubagent: false,
      forkedFrom: label(object(record.forkedFrom).sessionId),
    };
  }
  return undefined;
}

function subagentHeader(path: string, agentId: string, firstMessage: Json): Header {
  const { below, root: folder } = locate(path);
  const claimedRoot = label(firstMessage.sessionId);
  const root = folder ?? claimedRoot ?? "";
  const sidecar = readSidecar(path);
  const parentAgentId = label(sidecar.parentAgentId);
  return {
    sourceSessionId: subagentSourceId(agentId, root),
    isSubagent: true,
    rootSourceId: root,
    parentSourceId: parentAgentId && subagentSourceId(parentAgentId, root),
    agentId,
    agentType: label(sidecar.agentType),
    description: label(sidecar.description),
    spawnToolUseId: label(sidecar.toolUseId),
    spawnName: below[2] === "workflows" ? below[3] : agentId,
    aliases: claimedRoot && claimedRoot !== root ? [claimedRoot, subagentSourceId(agentId, claimedRoot)] : [],
  };
}

function readSidecar(transcript: string): Json {
  const path = sidecarOf(transcript);
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_SIDECAR_BYTES) return {};
    return object(parseJson(readFileSync(path, "utf8").trim()));
  } catch {
    // The sidecar is reported when it is stored; its transcript is still good.
    return {};
  }
}
