// The user's own decisions. None of it points at a session row, because it outlives them.
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Filters, RuleAction } from "../src/shapes.ts";
import { flag, tool } from "./session.ts";

export const sessionUserState = sqliteTable(
  "session_user_state",
  {
    tool: text("tool").notNull(),
    sourceSessionId: text("source_session_id").notNull(),
    state: text("state", { enum: ["archived", "deleted"] }).notNull(),
    updatedAt: text("updated_at").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.tool, table.sourceSessionId] }),
    index("session_user_state_state").on(table.state),
  ],
);

/** An unarchive or a lift. Rules leave the session alone, and an older mark from elsewhere loses to it. */
export const sessionRelease = sqliteTable(
  "session_release",
  {
    tool: tool(),
    sourceSessionId: text("source_session_id").notNull(),
    kind: text("kind", { enum: ["unarchived", "lifted"] }).notNull(),
    releasedAt: text("released_at").notNull(),
  },
  (table) => [primaryKey({ columns: [table.tool, table.sourceSessionId] })],
);

/** What is known of a deleted session, beyond its `deleted` mark. */
export const tombstone = sqliteTable(
  "tombstone",
  {
    id: integer("id").primaryKey(),
    tool: tool(),
    sourceSessionId: text("source_session_id").notNull(),
    deletedAt: text("deleted_at").notNull(),
    sourcePath: text("source_path"),
    parentSourceId: text("parent_source_id"),
    // It went because its parent did, and is lifted with it.
    withParent: flag("with_parent"),
    // An age rule deleted it, so records added later are welcome.
    isResumable: flag("is_resumable"),
    // Its keys no longer block anything, and let this session take those records back.
    isLifted: flag("is_lifted"),
    // JSON: the ids of its spawn tombstones.
    spawnIds: text("spawn_ids").notNull().default("[]"),
  },
  (table) => [uniqueIndex("tombstone_identity").on(table.sourceSessionId, table.tool)],
);

export const deletedKey = sqliteTable(
  "deleted_key",
  {
    tombstoneId: integer("tombstone_id")
      .notNull()
      .references(() => tombstone.id, { onDelete: "cascade" }),
    key: text("key").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.tombstoneId, table.key] }),
    index("deleted_key_key").on(table.key),
  ],
);

export const rule = sqliteTable("rule", {
  id: integer("id").primaryKey({ autoIncrement: true }),
  action: text("action").$type<RuleAction>().notNull(),
  filters: text("filters", { mode: "json" }).$type<Filters>().notNull(),
  createdAt: text("created_at").notNull(),
  // A removed rule stays, so that an import from a machine that still has it does not bring it back.
  removedAt: text("removed_at"),
});

export const meta = sqliteTable("meta", {
  name: text("name").primaryKey(),
  value: text("value").notNull(),
});
