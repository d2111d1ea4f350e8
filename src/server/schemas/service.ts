import { z } from "@hono/zod-openapi";
import type * as Queries from "../../query/storage.ts";
import type * as Events from "../../watch/events.ts";
import { STATUSES } from "../errors.ts";
import { PlannedSession } from "./lifecycle.ts";
import { flag, int, maybeInt, maybeText, shape, text } from "./shape.ts";
import { Project } from "./stats.ts";

export const Failure = z
  .object({
    error: text,
    code: z.enum(Object.keys(STATUSES)),
    allowed: z.array(text).optional(),
    archive_empty: flag.optional(),
    retryable: flag.optional(),
  })
  .openapi("Failure");

export const Report = shape<Events.Report>("Report")(
  z.object({
    scanned: int,
    ingested: int,
    skipped: int,
    issues: int,
    issues_by_code: z.record(text, int),
    issuesByCode: z.record(text, int),
    failed: int,
    problems: z.array(
      z.object({
        code: z.enum(["unparsed_line", "line_too_long", "unreadable_file"]),
        path: text,
        line: maybeInt,
        detail: text,
      }),
    ),
    excluded: int,
    inherited: z.array(int),
    archived_by_rule: z.array(int),
    deleted_by_rule: z.array(int),
    erased: flag,
    cancelled: flag,
  }),
);

export const Status = shape<Events.Status & { timestamp: string }>("Status")(
  z.object({
    last_sync_at: maybeText,
    in_progress: flag,
    last_report: maybeText,
    last_error: maybeText,
    ingested_count: maybeInt,
    runs: int,
    timestamp: text,
  }),
);

export const Storage = shape<Queries.Storage>("Storage")(
  z.object({
    path: text,
    size_bytes: int,
    schema_version: int,
    sessions: int,
    messages: int,
    tool_calls: int,
    file_refs: int,
    tombstones: int,
    source_bytes: int,
    compressed_bytes: int,
    freelist_bytes: int,
    largest_sessions: z.array(PlannedSession),
    largest_projects: z.array(Project),
  }),
);
