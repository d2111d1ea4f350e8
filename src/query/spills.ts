// Large tool outputs that the agent saved beside the transcript.
import { type SQL, sql } from "drizzle-orm";
import { fileVersion, toolCall } from "../../drizzle/schema.ts";
import type { Db } from "../db/connection.ts";
import { openVersion } from "../db/versions.ts";

const MAX_SHOWN_BYTES = 8 << 20;

export const isCallOfSpill: SQL = sql`${toolCall.sessionId} = ${fileVersion.sessionId}
  and ${fileVersion.name} = 'tool-results/' || ${toolCall.spillName}`;

/** For a row of `tool_call`: the version that holds its whole output, if that is small enough to show. */
export const shownSpillId = sql<number | null>`iif(${toolCall.spillName} is null, null, (
  select max(${fileVersion.id}) from ${fileVersion} where ${isCallOfSpill} and ${fileVersion.kind} = 'spill'
  and ${fileVersion.isCurrent} and ${fileVersion.size} <= ${MAX_SHOWN_BYTES}))`;

/** A saved output, if it is text. */
export async function readSpill(db: Db, versionId: number): Promise<string | undefined> {
  const content = await openVersion(db, versionId);
  const bytes = content && Buffer.concat(await Array.fromAsync(content));
  return bytes?.includes(0) ? undefined : bytes?.toString();
}
