// Rows worked out from the stored transcripts. Each goes with its session.
import { sql } from "drizzle-orm";
import { index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { FileOperation } from "../src/sources/types.ts";
import { flag, ownedBySession, session, tokenCounts } from "./session.ts";

/** The fingerprint of each record id that a session holds. */
export const recordKey = sqliteTable(
  "record_key",
  { sessionId: ownedBySession(), key: text("key").notNull() },
  (table) => [primaryKey({ columns: [table.sessionId, table.key] }), index("record_key_key").on(table.key)],
);

export const request = sqliteTable(
  "request",
  {
    id: integer("id").primaryKey(),
    sessionId: ownedBySession(),
    key: text("key").notNull(),
    // Of the rows that share a key, only the largest is credited, and to the original session.
    creditedTo: integer("credited_to"),
    isCopy: flag("is_copy"),
    isShared: flag("is_shared"),
    model: text("model"),
    at: integer("at"),
    ...tokenCounts(),
    isFast: flag("is_fast"),
    cost: real("cost"),
  },
  (table) => [
    uniqueIndex("request_key").on(table.key, table.sessionId),
    index("request_session").on(table.sessionId, table.isShared, table.model),
    index("request_credit").on(table.creditedTo),
  ],
);

export const toolCall = sqliteTable(
  "tool_call",
  {
    sessionId: ownedBySession(),
    callId: text("call_id").notNull(),
    // Null while only the result has been seen.
    name: text("name"),
    calledAt: integer("called_at"),
    answeredAt: integer("answered_at"),
    resultSeq: integer("result_seq"),
    isError: flag("is_error"),
    isSpawn: flag("is_spawn"),
    spawnName: text("spawn_name"),
    spillName: text("spill_name"),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.callId] }),
    index("tool_call_spawn").on(table.sessionId).where(sql`is_spawn or spawn_name is not null`),
  ],
);

export const fileRef = sqliteTable(
  "file_ref",
  {
    sessionId: ownedBySession(),
    callId: text("call_id").notNull(),
    path: text("path").notNull(),
    operation: text("operation").$type<FileOperation>().notNull(),
    at: integer("at"),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.callId, table.path] })],
);

/** A title that one file holds for whichever session has the record with this key. */
export const titleHint = sqliteTable(
  "title_hint",
  {
    key: text("key").notNull(),
    title: text("title").notNull(),
    holderId: integer("holder_id").references(() => session.id, { onDelete: "cascade" }),
  },
  (table) => [index("title_hint_key").on(table.key), index("title_hint_holder").on(table.holderId)],
);
