import { sql } from "drizzle-orm";
import { session } from "../../drizzle/schema.ts";
import type { Archive } from "../db/connection.ts";
import { describeSessions } from "../lifecycle/plan.ts";
import type { ArchiveInfo, PlannedSession, Project } from "../shapes.ts";
import { readInfo } from "./info.ts";
import { listProjects } from "./stats.ts";

export interface Storage extends ArchiveInfo {
  largest_sessions: PlannedSession[];
  largest_projects: Project[];
}

const LISTED = 20;

const largestOf = <Row extends { size_bytes: number }>(rows: Row[]) =>
  rows.sort((a, b) => b.size_bytes - a.size_bytes).slice(0, LISTED);

/** What takes the space, archived sessions included. */
export async function readStorage(archive: Archive): Promise<Storage> {
  const largest = sql`(select id from session order by size_bytes desc limit ${BigInt(LISTED)})`;
  const info = await readInfo(archive);
  return archive.read(async (db) => ({
    ...info,
    largest_sessions: largestOf(await describeSessions(db, sql`${session.id} in ${largest}`)),
    largest_projects: largestOf(await listProjects(db, { include_archived: true })),
  }));
}
