// Large tool outputs that the agent saved beside the transcript.
import { eq, type SQL, sql } from "drizzle-orm";
import { fileVersion, toolCall } from "../../drizzle/schema.ts";
import type { Db } from "../db/connection.ts";
import { findVersions, readVersion, type Version } from "../db/versions.ts";

const MAX_SHOWN_BYTES = 8 << 20;

export const isCallOfSpill: SQL = sql`${toolCall.sessionId} = ${fileVersion.sessionId}
  and ${fileVersion.name} = 'tool-results/' || ${toolCall.spillName}`;

/** For a row of `tool_call`: the version that holds its whole output, if that is small enough to show. */
export const shownSpillId = sql<number | null>`iif(${toolCall.spillName} is null, null, (
  select max(${fileVersion.id}) from ${fileVersion} where ${isCallOfSpill} and ${fileVersion.kind} = 'spill'
  and ${fileVersion.isCurrent} and ${fileVersion.size} <= ${MAX_SHOWN_BYTES}))`;

/** Returns a function that gives one of a session's saved outputs, if it is text. */
export function spillReader(db: Db, sessionId: number): (versionId: number) => Promise<string | undefined> {
  let versions: Version[] | undefined;
  return async (versionId) => {
    versions ??= await findVersions(db, eq(fileVersion.sessionId, sessionId));
    const version = versions.find(({ id }) => id === versionId) as Version;
    const bytes = Buffer.concat(await Array.fromAsync(readVersion(db, version, versions)));
    return bytes.includes(0) ? undefined : bytes.toString();
  };
}
