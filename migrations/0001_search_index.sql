-- The index keeps no text and no positions: a search checks its candidates against the stored blocks.
-- Text is folded before it gets here, so the plain ASCII tokenizer is enough.
CREATE VIRTUAL TABLE `search_index` USING fts5(body, content='', detail=none, columnsize=0, tokenize=ascii);
--> statement-breakpoint
-- Without this, a deleted term stays in the file, even through VACUUM.
INSERT INTO `search_index` (`search_index`, rank) VALUES ('secure-delete', 1);
--> statement-breakpoint
INSERT INTO `search_index` (`search_index`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
INSERT INTO `search_index` (`search_index`, rank) VALUES ('automerge', 8);
