-- As in 0001_search_index.sql. Stored sessions stay in the tables that they are in.
CREATE VIRTUAL TABLE `search_index_32` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_32` (`search_index_32`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_33` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_33` (`search_index_33`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_34` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_34` (`search_index_34`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_35` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_35` (`search_index_35`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_36` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_36` (`search_index_36`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_37` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_37` (`search_index_37`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_38` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_38` (`search_index_38`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_39` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_39` (`search_index_39`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_40` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_40` (`search_index_40`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_41` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_41` (`search_index_41`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_42` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_42` (`search_index_42`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_43` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_43` (`search_index_43`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_44` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_44` (`search_index_44`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_45` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_45` (`search_index_45`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_46` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_46` (`search_index_46`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_47` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_47` (`search_index_47`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_48` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_48` (`search_index_48`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_49` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_49` (`search_index_49`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_50` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_50` (`search_index_50`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_51` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_51` (`search_index_51`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_52` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_52` (`search_index_52`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_53` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_53` (`search_index_53`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_54` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_54` (`search_index_54`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_55` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_55` (`search_index_55`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_56` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_56` (`search_index_56`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_57` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_57` (`search_index_57`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_58` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_58` (`search_index_58`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_59` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_59` (`search_index_59`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_60` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_60` (`search_index_60`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_61` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_61` (`search_index_61`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_62` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_62` (`search_index_62`, rank) VALUES ('hashsize', 16777216);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index_63` USING fts5(body, content='', contentless_delete=1, detail=none, tokenize=ascii);
--> statement-breakpoint
INSERT INTO `search_index_63` (`search_index_63`, rank) VALUES ('hashsize', 16777216);
