import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { tuples } from "../db/bulk.ts";
import type { Tool } from "../shapes.ts";

/** Names a session for good: before it is stored, after it is deleted, and on any machine. */
export interface Identity {
  tool: Tool;
  sourceSessionId: string;
}

type Named = { tool: string; sourceSessionId: string };
type Keyed = { tool: SQLWrapper; sourceSessionId: SQLWrapper };

export const SPAWN_TOOL = "__decant_internal_claude_spawn__";

export const spawnId = (rootSourceId: string, toolUseId: string) => JSON.stringify([rootSourceId, toolUseId]);

export const identityKey = ({ tool, sourceSessionId }: Named) => `${tool} ${sourceSessionId}`;

export function hasIdentity(table: Keyed, identities: Named[]): SQL {
  if (identities.length === 0) return sql`false`;
  const pairs = tuples(identities.map(({ tool, sourceSessionId }) => [tool, sourceSessionId]));
  return sql`(${table.tool}, ${table.sourceSessionId}) in (${pairs})`;
}

export const sameIdentity = (a: Keyed, b: Keyed): SQL =>
  sql`${a.tool} = ${b.tool} and ${a.sourceSessionId} = ${b.sourceSessionId}`;
