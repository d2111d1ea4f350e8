// What `watch` and `serve` announce. Types only: the web UI may import this file.
import type { SyncProgress, SyncReport } from "../shapes.ts";

export type SyncReason = "startup" | "watch" | "sweep" | "manual";

/** Upstream spells this one field in camel case in events and over HTTP. */
export interface Report extends SyncReport {
  issuesByCode: Record<string, number>;
}

export interface Status {
  last_sync_at: string | null;
  in_progress: boolean;
  last_report: string | null;
  last_error: string | null;
  ingested_count: number | null;
  runs: number;
}

export type Update =
  | { reason: SyncReason; ingested: number; last_sync_at: string | null }
  | { reason: "session_state" | "rules" | "tombstones" | "vacuum" | "external" };

export type WatchEvent =
  | { type: "ready"; dirs: string[]; status: Status }
  | { type: "sync_progress"; reason: SyncReason; progress: SyncProgress; status: Status }
  | { type: "sync"; reason: SyncReason; report: Report; status: Status }
  | { type: "error"; reason: SyncReason; error: string; code: string; status: Status }
  | { type: "stopped"; status: Status }
  | ({ type: "archive_updated" } & Update);
