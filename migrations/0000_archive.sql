CREATE TABLE `block` (
	`id` integer PRIMARY KEY NOT NULL,
	`session_id` integer NOT NULL,
	`version_id` integer NOT NULL,
	`offset` integer NOT NULL,
	`size` integer NOT NULL,
	`first_seq` integer NOT NULL,
	`message_count` integer NOT NULL,
	`index_checksum` integer NOT NULL,
	`message_offsets` text NOT NULL,
	`reader_state` text NOT NULL,
	`data` blob NOT NULL,
	FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `block_messages` ON `block` (`session_id`,`first_seq`,`message_count`,`version_id`);--> statement-breakpoint
CREATE INDEX `block_bytes` ON `block` (`version_id`,`offset`,`size`);--> statement-breakpoint
CREATE TABLE `file_version` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`session_id` integer NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`layout_path` text NOT NULL,
	`base_id` integer,
	`base_size` integer DEFAULT 0 NOT NULL,
	`size` integer DEFAULT 0 NOT NULL,
	`line_count` integer DEFAULT 0 NOT NULL,
	`reader_state` text DEFAULT '{}' NOT NULL,
	`is_current` integer DEFAULT false NOT NULL,
	`tail` blob,
	FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `file_version_session` ON `file_version` (`session_id`);--> statement-breakpoint
CREATE TABLE `ingest_source` (
	`path` text PRIMARY KEY NOT NULL,
	`tool` text NOT NULL,
	`session_id` integer,
	`version_id` integer,
	`status` text NOT NULL,
	`stamp` text,
	FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON UPDATE no action ON DELETE set null
);
--> statement-breakpoint
CREATE INDEX `ingest_source_session` ON `ingest_source` (`session_id`,`status`);--> statement-breakpoint
CREATE TABLE `file_ref` (
	`session_id` integer NOT NULL,
	`call_id` text NOT NULL,
	`path` text NOT NULL,
	`operation` text NOT NULL,
	`at` integer,
	PRIMARY KEY(`session_id`, `call_id`, `path`),
	FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `record_key` (
	`session_id` integer NOT NULL,
	`key` text NOT NULL,
	PRIMARY KEY(`session_id`, `key`),
	FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `record_key_key` ON `record_key` (`key`);--> statement-breakpoint
CREATE TABLE `request` (
	`id` integer PRIMARY KEY NOT NULL,
	`session_id` integer NOT NULL,
	`key` text NOT NULL,
	`credited_to` integer,
	`is_copy` integer DEFAULT false NOT NULL,
	`is_shared` integer DEFAULT false NOT NULL,
	`model` text,
	`at` integer,
	`input_tokens` integer DEFAULT 0 NOT NULL,
	`output_tokens` integer DEFAULT 0 NOT NULL,
	`cache_read_tokens` integer DEFAULT 0 NOT NULL,
	`cache_write_tokens` integer DEFAULT 0 NOT NULL,
	`cache_write_1h_tokens` integer DEFAULT 0 NOT NULL,
	`reasoning_tokens` integer DEFAULT 0 NOT NULL,
	`is_fast` integer DEFAULT false NOT NULL,
	`cost` real,
	FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `request_key` ON `request` (`key`,`session_id`);--> statement-breakpoint
CREATE INDEX `request_session` ON `request` (`session_id`,`is_shared`,`model`);--> statement-breakpoint
CREATE INDEX `request_credit` ON `request` (`credited_to`);--> statement-breakpoint
CREATE TABLE `title_hint` (
	`key` text NOT NULL,
	`title` text NOT NULL,
	`holder_id` integer,
	FOREIGN KEY (`holder_id`) REFERENCES `session`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `title_hint_key` ON `title_hint` (`key`);--> statement-breakpoint
CREATE INDEX `title_hint_holder` ON `title_hint` (`holder_id`);--> statement-breakpoint
CREATE TABLE `tool_call` (
	`session_id` integer NOT NULL,
	`call_id` text NOT NULL,
	`name` text,
	`called_at` integer,
	`answered_at` integer,
	`result_seq` integer,
	`is_error` integer DEFAULT false NOT NULL,
	`is_spawn` integer DEFAULT false NOT NULL,
	`spawn_name` text,
	`spill_name` text,
	PRIMARY KEY(`session_id`, `call_id`),
	FOREIGN KEY (`session_id`) REFERENCES `session`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `tool_call_spawn` ON `tool_call` (`session_id`) WHERE is_spawn or spawn_name is not null;--> statement-breakpoint
CREATE TABLE `session` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`tool` text NOT NULL,
	`source_session_id` text NOT NULL,
	`is_subagent` integer DEFAULT false NOT NULL,
	`root_source_id` text,
	`parent_source_id` text,
	`spawn_tool_use_id` text,
	`spawn_name` text,
	`agent_id` text,
	`agent_type` text,
	`parent_session_id` integer,
	`spawn_depth` integer,
	`title` text,
	`custom_title` text,
	`ai_title` text,
	`description` text,
	`first_prompt` text,
	`project_path` text,
	`git_branch` text,
	`model` text,
	`effort` text,
	`effort_levels` text DEFAULT '[]' NOT NULL,
	`started_at` text,
	`ended_at` text,
	`context_window_tokens` integer,
	`peak_context_tokens` integer,
	`message_count` integer DEFAULT 0 NOT NULL,
	`spill_count` integer DEFAULT 0 NOT NULL,
	`reply_count` integer DEFAULT 0 NOT NULL,
	`tool_call_count` integer DEFAULT 0 NOT NULL,
	`compaction_count` integer DEFAULT 0 NOT NULL,
	`issue_count` integer DEFAULT 0 NOT NULL,
	`size_bytes` integer DEFAULT 0 NOT NULL,
	`input_tokens` integer DEFAULT 0 NOT NULL,
	`output_tokens` integer DEFAULT 0 NOT NULL,
	`cache_read_tokens` integer DEFAULT 0 NOT NULL,
	`cache_write_tokens` integer DEFAULT 0 NOT NULL,
	`cache_write_1h_tokens` integer DEFAULT 0 NOT NULL,
	`reasoning_tokens` integer DEFAULT 0 NOT NULL,
	`cost` real,
	`unpriced_requests` integer DEFAULT 0 NOT NULL,
	`is_partial` integer DEFAULT false NOT NULL,
	`in_agent_archive` integer DEFAULT false NOT NULL,
	`has_secret` integer,
	FOREIGN KEY (`parent_session_id`) REFERENCES `session`(`id`) ON UPDATE no action ON DELETE set null
);
--> statement-breakpoint
CREATE UNIQUE INDEX `session_identity` ON `session` (`source_session_id`,`tool`);--> statement-breakpoint
CREATE INDEX `session_newest` ON `session` (`is_subagent`,`started_at`);--> statement-breakpoint
CREATE INDEX `session_parent` ON `session` (`parent_session_id`) WHERE parent_session_id is not null;--> statement-breakpoint
CREATE INDEX `session_root` ON `session` (`root_source_id`) WHERE root_source_id is not null;--> statement-breakpoint
CREATE INDEX `session_declared_parent` ON `session` (`parent_source_id`) WHERE parent_source_id is not null;--> statement-breakpoint
CREATE TABLE `deleted_key` (
	`tombstone_id` integer NOT NULL,
	`key` text NOT NULL,
	PRIMARY KEY(`tombstone_id`, `key`),
	FOREIGN KEY (`tombstone_id`) REFERENCES `tombstone`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `deleted_key_key` ON `deleted_key` (`key`);--> statement-breakpoint
CREATE TABLE `meta` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `rule` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`action` text NOT NULL,
	`filters` text NOT NULL,
	`created_at` text NOT NULL,
	`removed_at` text
);
--> statement-breakpoint
CREATE TABLE `session_release` (
	`tool` text NOT NULL,
	`source_session_id` text NOT NULL,
	`kind` text NOT NULL,
	`released_at` text NOT NULL,
	PRIMARY KEY(`tool`, `source_session_id`)
);
--> statement-breakpoint
CREATE TABLE `session_user_state` (
	`tool` text NOT NULL,
	`source_session_id` text NOT NULL,
	`state` text NOT NULL,
	`updated_at` text NOT NULL,
	PRIMARY KEY(`tool`, `source_session_id`)
);
--> statement-breakpoint
CREATE INDEX `session_user_state_state` ON `session_user_state` (`state`);--> statement-breakpoint
CREATE TABLE `tombstone` (
	`id` integer PRIMARY KEY NOT NULL,
	`tool` text NOT NULL,
	`source_session_id` text NOT NULL,
	`deleted_at` text NOT NULL,
	`source_path` text,
	`parent_source_id` text,
	`with_parent` integer DEFAULT false NOT NULL,
	`is_resumable` integer DEFAULT false NOT NULL,
	`is_lifted` integer DEFAULT false NOT NULL,
	`spawn_ids` text DEFAULT '[]' NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tombstone_identity` ON `tombstone` (`source_session_id`,`tool`);