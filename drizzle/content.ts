import { blob, index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { counter, flag, ownedBySession, session, tool } from "./session.ts";

/** One state of one file. A source that is cut or rewritten gets a new version, and the old one stays. */
export const fileVersion = sqliteTable(
  "file_version",
  {
    id: integer("id").primaryKey({ autoIncrement: true }),
    sessionId: ownedBySession(),
    // A spill is a tool's output saved beside the transcript; other side files are not searched.
    kind: text("kind", { enum: ["transcript", "spill", "side"] }).notNull(),
    name: text("name").notNull(),
    layoutPath: text("layout_path").notNull(),
    // The first `base_size` bytes are those of an earlier version, and are stored only there.
    baseId: integer("base_id"),
    baseSize: counter("base_size"),
    size: counter("size"),
    lineCount: counter("line_count"),
    readerState: text("reader_state").notNull().default("{}"),
    // Set on the version that an export gives.
    isCurrent: flag("is_current"),
    // A half-written last line, compressed. It comes after `size`.
    tail: blob("tail", { mode: "buffer" }),
  },
  (table) => [index("file_version_session").on(table.sessionId)],
);

/** A run of whole lines, compressed alone so that it can be read alone. */
export const block = sqliteTable(
  "block",
  {
    id: integer("id").primaryKey(),
    sessionId: ownedBySession(),
    versionId: integer("version_id").notNull(),
    offset: integer("offset").notNull(),
    size: integer("size").notNull(),
    firstSeq: integer("first_seq").notNull(),
    messageCount: integer("message_count").notNull(),
    // JSON: where each message's line starts. A record that an earlier version holds is left out.
    messageOffsets: text("message_offsets").notNull(),
    readerState: text("reader_state").notNull(),
    data: blob("data", { mode: "buffer" }).notNull(),
  },
  (table) => [
    index("block_messages").on(table.sessionId, table.firstSeq, table.messageCount, table.versionId),
    index("block_bytes").on(table.versionId, table.offset, table.size),
  ],
);

export type SourceStatus = "ok" | "ok_with_issues" | "no_session" | "waiting" | "skipped_deleted";

export const ingestSource = sqliteTable(
  "ingest_source",
  {
    path: text("path").primaryKey(),
    tool: tool(),
    sessionId: integer("session_id").references(() => session.id, { onDelete: "set null" }),
    versionId: integer("version_id"),
    // `waiting`: it holds a title or an output for a session that has not arrived.
    status: text("status").$type<SourceStatus>().notNull(),
    // Size, times and inode when last read in full. Null makes the next sync read it.
    stamp: text("stamp"),
  },
  (table) => [index("ingest_source_session").on(table.sessionId, table.status)],
);
