-- Finds a player by any part of their name or id. Drizzle's schema can't describe a virtual table or triggers.
CREATE VIRTUAL TABLE `player_names` USING fts5(`name`, `player_id`, content='players', content_rowid='serial', tokenize='trigram');
--> statement-breakpoint
CREATE TRIGGER `player_names_add` AFTER INSERT ON `players` BEGIN
  INSERT INTO `player_names` (rowid, `name`, `player_id`) VALUES (new.`serial`, new.`name`, new.`player_id`);
END;
--> statement-breakpoint
CREATE TRIGGER `player_names_rename` AFTER UPDATE OF `name` ON `players` WHEN old.`name` <> new.`name` BEGIN
  INSERT INTO `player_names` (`player_names`, rowid, `name`, `player_id`) VALUES ('delete', old.`serial`, old.`name`, old.`player_id`);
  INSERT INTO `player_names` (rowid, `name`, `player_id`) VALUES (new.`serial`, new.`name`, new.`player_id`);
END;
