import { sep } from "node:path";
import { type Json, label, object } from "../json.ts";
import type { Header, Place } from "../types.ts";

const ID_IN_NAME = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/;
const DATE_FOLDERS = /^\d{4}\/\d\d\/\d\d$/;

export function place(path: string): Place {
  const segments = path.replace(/\.zst$/, "").split(sep);
  const name = segments.at(-1) ?? "";
  const inAgentArchive = segments.at(-2) === "archived_sessions";
  const date = segments.slice(-4, -1).join("/");
  const folder = inAgentArchive
    ? "archived_sessions"
    : DATE_FOLDERS.test(date)
      ? `sessions/${date}`
      : "sessions";
  return { name, layoutPath: `codex/${folder}/${name}`, inAgentArchive };
}

/** The header's fields, from an envelope or from the legacy shape, which has none. */
export function headerOf(record: Json): Json | undefined {
  if (record.type === "session_meta") return object(record.payload);
  return record.type === undefined && record.id && record.timestamp ? record : undefined;
}

export async function identify(path: string, records: AsyncIterable<Json>): Promise<Header | undefined> {
  for await (const record of records) {
    const header = headerOf(record);
    // A damaged first line must not cost the whole thread: the file's name holds the id too.
    if (!header && record.type !== "response_item" && record.type !== "message") continue;
    const sourceSessionId = label(header?.id) ?? ID_IN_NAME.exec(place(path).name)?.[0];
    return sourceSessionId ? readHeader(sourceSessionId, header ?? {}) : undefined;
  }
  return undefined;
}

function readHeader(sourceSessionId: string, header: Json): Header {
  const { subagent } = object(header.source);
  const spawn = object(object(subagent).thread_spawn);
  const parentSourceId = label(header.parent_thread_id) ?? label(spawn.parent_thread_id);
  const isSubagent = parentSourceId !== undefined || Boolean(subagent);
  return {
    sourceSessionId,
    isSubagent,
    parentSourceId,
    forkedFrom: label(header.forked_from_id),
    agentId: label(header.agent_nickname) ?? label(spawn.agent_nickname),
    agentType: label(header.agent_role) ?? label(spawn.agent_role) ?? label(subagent),
    spawnName: isSubagent ? sourceSessionId : undefined,
  };
}
