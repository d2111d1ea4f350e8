import { sql } from "drizzle-orm";
import { fileRef, session } from "../../drizzle/schema.ts";
import { selectRows } from "../db/bulk.ts";
import type { Db } from "../db/connection.ts";
import type { Scope } from "../lifecycle/filters.ts";
import type { FileUsage } from "../shapes.ts";
import type { FileOperation } from "../sources/types.ts";
import { statsScope } from "./stats.ts";

export const FILE_OPERATIONS: FileOperation[] = ["read", "edit", "write", "delete"];

export interface FileOptions extends Scope {
  group?: "path" | "ext" | undefined;
  op?: FileOperation | undefined;
  /** Zero means all. */
  limit?: number;
}

const { path } = fileRef;
const { projectPath } = session;
const relativePath = sql<string>`iif(substr(${path}, 1, length(${projectPath}) + 1) in (${projectPath} || '/', ${projectPath} || '\\'),
  substr(${path}, length(${projectPath}) + 2), ${path})`;

// SQLite cannot search from the right, but trimming every other character stops at the last dot.
const afterLastDot = sql`substr(${path}, length(rtrim(${path}, replace(${path}, '.', ''))) + 1)`;
const isDotFile = sql`substr(${path}, -length(${afterLastDot}) - 2, 1) in ('', '/', '\\')`;
const extension = sql<string>`iif(instr(${path}, '.') = 0 or ${afterLastDot} = '' or ${afterLastDot} glob '*[/\\]*' or ${isDotFile},
  '(none)', lower(${afterLastDot}))`;

// A call that a fork repeats counts once.
const countOf = (operation: FileOperation) =>
  sql<number>`count(distinct ${fileRef.callId} || ${path}) filter (where ${fileRef.operation} = ${operation})`;

export async function readFileUsage(db: Db, options: FileOptions = {}): Promise<FileUsage[]> {
  const byExtension = options.group === "ext";
  const isWanted = options.op ? sql`${fileRef.operation} = ${options.op}` : sql`true`;
  return selectRows(
    db,
    {
      key: byExtension ? extension : relativePath,
      project: sql<string | null>`${byExtension ? sql`null` : projectPath}`,
      reads: countOf("read"),
      edits: countOf("edit"),
      writes: countOf("write"),
      deletes: countOf("delete"),
      sessions: sql<number>`count(distinct ${session.id})`,
      last_touched_at: sql<
        string | null
      >`strftime('%Y-%m-%dT%H:%M:%fZ', max(${fileRef.at}) / 1000.0, 'unixepoch')`,
    },
    sql`${fileRef} join ${session} on ${session.id} = ${fileRef.sessionId} where ${isWanted} and ${await statsScope(db, options)}
      group by 1, 2 order by c2 + c3 + c4 + c5 desc, 1, 2 limit ${BigInt(options.limit || -1)}`,
  );
}
