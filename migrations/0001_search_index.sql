-- The index keeps no text and no positions: a search checks its candidates against the stored blocks.
-- Text is folded before it gets here, so the plain ASCII tokenizer is enough. `hashsize` lets a whole
-- commit become one segment. src/db/search-shards.ts says why there are so many tables.
CREATE VIRTUAL TABLE `search_index_0` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_0` (`search_index_0`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_1` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_1` (`search_index_1`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_2` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_2` (`search_index_2`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_3` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_3` (`search_index_3`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_4` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_4` (`search_index_4`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_5` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_5` (`search_index_5`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_6` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_6` (`search_index_6`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_7` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_7` (`search_index_7`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_8` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_8` (`search_index_8`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_9` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_9` (`search_index_9`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_10` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_10` (`search_index_10`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_11` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_11` (`search_index_11`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_12` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_12` (`search_index_12`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_13` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_13` (`search_index_13`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_14` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_14` (`search_index_14`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_15` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_15` (`search_index_15`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_16` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_16` (`search_index_16`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_17` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_17` (`search_index_17`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_18` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_18` (`search_index_18`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_19` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_19` (`search_index_19`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_20` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_20` (`search_index_20`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_21` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_21` (`search_index_21`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_22` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_22` (`search_index_22`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_23` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_23` (`search_index_23`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_24` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_24` (`search_index_24`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_25` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_25` (`search_index_25`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_26` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_26` (`search_index_26`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_27` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_27` (`search_index_27`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_28` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_28` (`search_index_28`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_29` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_29` (`search_index_29`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_30` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_30` (`search_index_30`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_31` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_31` (`search_index_31`, rank) VALUES ('hashsize', 16777216);
