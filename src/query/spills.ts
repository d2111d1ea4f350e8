// Large tool outputs that the agent saved beside the transcript.
import { type SQL, sql } from "drizzle-orm";
import { fileVersion, toolCall } from "../../drizzle/schema.ts";
import { selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import { findVersions, readVersion } from "../db/versions.ts";

const MAX_SHOWN_BYTES = 8 << 20;

export const isCallOfSpill: SQL = sql`${toolCall.sessionId} = ${fileVersion.sessionId}
  and ${fileVersion.name} = 'tool-results/' || ${toolCall.spillName}`;

/** Returns a function that gives the whole output of a call, if it was saved and is text. */
export async function spillReader(
  db: Db,
  sessionId: number,
): Promise<(callId: string | null) => Promise<string | undefined>> {
  const isSpill = sql`${fileVersion.sessionId} = ${sessionId} and ${fileVersion.kind} = 'spill'`;
  const versions = await findVersions(db, isSpill);
  if (versions.length === 0) return async () => undefined;
  const calls = await selectRows(
    db,
    { callId: toolCall.callId, versionId: fileVersion.id },
    sql`${toolCall} join ${fileVersion} on ${isCallOfSpill}
      where ${isSpill} and ${fileVersion.isCurrent} and ${fileVersion.size} <= ${MAX_SHOWN_BYTES}`,
  );
  const versionOf = new Map<string | null, number>(calls.map(({ callId, versionId }) => [callId, versionId]));
  return async (callId) => {
    const version = versionOf.has(callId) && versions.find(({ id }) => id === versionOf.get(callId));
    if (!version) return undefined;
    const bytes = Buffer.concat(await Array.fromAsync(readVersion(db, version, versions)));
    return bytes.includes(0) ? undefined : bytes.toString();
  };
}
