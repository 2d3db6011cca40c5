-- Format 2, from nothing. Drizzle can't describe WITHOUT ROWID or the name search at the end: those are written by hand.
CREATE TABLE `audit` (
	`id` integer PRIMARY KEY NOT NULL,
	`tick` integer NOT NULL,
	`time_ms` integer NOT NULL,
	`action` text NOT NULL,
	`success` integer NOT NULL,
	`failure_reason` text,
	`player_id` text,
	`death_id` text,
	`actor` text,
	`reason` text,
	`ticket` text,
	`approved_by` text,
	`details` text NOT NULL,
	`hash` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `audit_by_time` ON `audit` (`time_ms`);--> statement-breakpoint
CREATE INDEX `audit_by_action` ON `audit` (`action`,`time_ms`);--> statement-breakpoint
CREATE INDEX `audit_by_player` ON `audit` (`player_id`,`time_ms`) WHERE player_id is not null;--> statement-breakpoint
CREATE INDEX `audit_by_ticket` ON `audit` (ticket collate nocase,`time_ms`) WHERE ticket is not null;--> statement-breakpoint
CREATE INDEX `audit_by_actor` ON `audit` (`actor`,`time_ms`) WHERE actor is not null;--> statement-breakpoint
CREATE INDEX `audit_by_death` ON `audit` (`death_id`) WHERE death_id is not null;--> statement-breakpoint
CREATE INDEX `audit_by_staff` ON `audit` (`time_ms`) WHERE actor is not null;--> statement-breakpoint
CREATE INDEX `audit_by_outcome` ON `audit` (`action`,`success`,`time_ms`);--> statement-breakpoint
CREATE INDEX `audit_failures` ON `audit` (`time_ms`) WHERE success = 0;--> statement-breakpoint
CREATE TABLE `deaths` (
	`serial` integer PRIMARY KEY NOT NULL,
	`number` integer NOT NULL,
	`player` integer NOT NULL,
	`test` integer NOT NULL,
	`live` integer NOT NULL,
	`lock_open` integer NOT NULL,
	`tick` integer NOT NULL,
	`time_ms` integer NOT NULL,
	`zone_type` integer NOT NULL,
	`x` real NOT NULL,
	`y` real NOT NULL,
	`z` real NOT NULL,
	`layer` text,
	`killed_by` text NOT NULL,
	`killer` integer,
	`was_online` integer NOT NULL,
	`respawned_tick` integer,
	`gravestone` integer,
	`contents` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `deaths_by_number` ON `deaths` (`number`);--> statement-breakpoint
CREATE INDEX `deaths_by_time` ON `deaths` (`time_ms`);--> statement-breakpoint
CREATE INDEX `deaths_of_tests` ON `deaths` (`time_ms`) WHERE test = 1;--> statement-breakpoint
CREATE INDEX `deaths_by_zone` ON `deaths` (`zone_type`,`time_ms`);--> statement-breakpoint
CREATE INDEX `deaths_by_player` ON `deaths` (`player`);--> statement-breakpoint
CREATE INDEX `deaths_by_killer` ON `deaths` (`killer`) WHERE killer is not null;--> statement-breakpoint
CREATE INDEX `deaths_live` ON `deaths` (`live`) WHERE live = 1;--> statement-breakpoint
CREATE INDEX `deaths_locked` ON `deaths` (`lock_open`) WHERE lock_open = 1;--> statement-breakpoint
CREATE TABLE `gravestones` (
	`number` integer PRIMARY KEY NOT NULL,
	`death` integer NOT NULL,
	`spawned_tick` integer NOT NULL,
	`warning_tick` integer,
	`expires_at_tick` integer NOT NULL,
	`paused_at_tick` integer,
	`removed_tick` integer,
	`removal_cause` text,
	`items` blob
);
--> statement-breakpoint
CREATE INDEX `gravestones_standing` ON `gravestones` (`expires_at_tick`) WHERE removed_tick is null;--> statement-breakpoint
CREATE TABLE `economy_hours` (
	`hour` integer NOT NULL,
	`part` text NOT NULL,
	`body` blob NOT NULL,
	PRIMARY KEY(`hour`, `part`)
);
--> statement-breakpoint
CREATE TABLE `economy_progress` (
	`summary` text PRIMARY KEY NOT NULL,
	`position` integer NOT NULL,
	`time_ms` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `item_counts` (
	`item_id` text PRIMARY KEY NOT NULL,
	`body` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `ground_stacks` (
	`serial` integer PRIMARY KEY NOT NULL,
	`tile_x` integer NOT NULL,
	`tile_z` integer NOT NULL,
	`y` real NOT NULL,
	`layer` text,
	`item` integer NOT NULL,
	`quantity` integer NOT NULL,
	`stacked` integer NOT NULL,
	`test` integer NOT NULL,
	`despawn_tick` integer NOT NULL,
	`dropped_by` integer,
	`loot_protection_tick` integer,
	`death` integer,
	`extras` text
);
--> statement-breakpoint
CREATE TABLE `nodes` (
	`node_id` text PRIMARY KEY NOT NULL,
	`resource_id` text NOT NULL,
	`x` real NOT NULL,
	`y` real NOT NULL,
	`z` real NOT NULL,
	`layer` text,
	`depleted_at_tick` integer,
	`respawn_tick` integer
);
--> statement-breakpoint
CREATE INDEX `nodes_depleted` ON `nodes` (`respawn_tick`) WHERE respawn_tick is not null;--> statement-breakpoint
CREATE TABLE `removed_nodes` (
	`node_id` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `ledger_index` (
	`permanent` integer NOT NULL,
	`span` integer NOT NULL,
	`kind` text NOT NULL,
	`low_key` integer NOT NULL,
	`high_key` integer NOT NULL,
	`page` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `ledger_index_by_key` ON `ledger_index` (`permanent`,`span`,`kind`,`high_key`);--> statement-breakpoint
CREATE TABLE `ledger_ordinary` (
	`number` integer PRIMARY KEY NOT NULL,
	`first_entry` integer NOT NULL,
	`last_entry` integer NOT NULL,
	`checksum` integer NOT NULL,
	`entries` blob NOT NULL
);
--> statement-breakpoint
CREATE INDEX `ledger_ordinary_by_entry` ON `ledger_ordinary` (`first_entry`);--> statement-breakpoint
CREATE TABLE `ledger_permanent` (
	`number` integer PRIMARY KEY NOT NULL,
	`first_entry` integer NOT NULL,
	`last_entry` integer NOT NULL,
	`checksum` integer NOT NULL,
	`entries` blob NOT NULL
);
--> statement-breakpoint
CREATE INDEX `ledger_permanent_by_entry` ON `ledger_permanent` (`first_entry`);--> statement-breakpoint
CREATE TABLE `ledger_recount` (
	`through_entry` integer PRIMARY KEY NOT NULL,
	`totals` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `ledger_spans` (
	`permanent` integer NOT NULL,
	`kind` text NOT NULL,
	`key_group` integer NOT NULL,
	`span` integer NOT NULL,
	PRIMARY KEY(`permanent`, `kind`, `key_group`, `span`)
);
--> statement-breakpoint
CREATE INDEX `ledger_spans_by_span` ON `ledger_spans` (`permanent`,`span`);--> statement-breakpoint
CREATE TABLE `opening_balances` (
	`kind` text NOT NULL,
	`account_id` text NOT NULL,
	`item_id` text NOT NULL,
	`instance_id` text DEFAULT '' NOT NULL,
	`quantity` integer NOT NULL,
	`data` text,
	PRIMARY KEY(`account_id`, `kind`, `item_id`, `instance_id`)
);
--> statement-breakpoint
CREATE TABLE `command_ids` (
	`key` blob PRIMARY KEY NOT NULL,
	`tick` integer NOT NULL,
	`position` integer NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `command_log` (
	`tick` integer PRIMARY KEY NOT NULL,
	`parts` blob NOT NULL,
	`commands` blob NOT NULL,
	`context` blob NOT NULL,
	`moves` blob
);
--> statement-breakpoint
CREATE TABLE `event_pages` (
	`last_seq` integer PRIMARY KEY NOT NULL,
	`first_seq` integer NOT NULL,
	`tick` integer NOT NULL,
	`events` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `names` (
	`id` integer PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`checksum` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `names_by_name` ON `names` (`name`);--> statement-breakpoint
CREATE TABLE `container_slots` (
	`player` integer NOT NULL,
	`container` integer NOT NULL,
	`slot` integer NOT NULL,
	`arrival` integer NOT NULL,
	`item` integer NOT NULL,
	`quantity` integer NOT NULL,
	`stacked` integer NOT NULL,
	`instance_id` text,
	`data` text,
	PRIMARY KEY(`player`, `container`, `slot`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `erasures` (
	`id` integer PRIMARY KEY NOT NULL,
	`player_id` text NOT NULL,
	`tick` integer NOT NULL,
	`time_ms` integer NOT NULL,
	`event_seq` integer NOT NULL,
	`digests` text NOT NULL,
	`most_words` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `former_names` (
	`id` integer PRIMARY KEY NOT NULL,
	`player_id` text NOT NULL,
	`name` text NOT NULL,
	`folded_name` text NOT NULL,
	`until_ms` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `former_names_by_player` ON `former_names` (`player_id`,`name`);--> statement-breakpoint
CREATE TABLE `holdings` (
	`player` integer PRIMARY KEY NOT NULL,
	`through_entry` integer NOT NULL,
	`contents` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `players` (
	`serial` integer PRIMARY KEY NOT NULL,
	`player_id` text NOT NULL,
	`name` text NOT NULL,
	`folded_name` text NOT NULL,
	`test` integer NOT NULL,
	`online` integer NOT NULL,
	`live` integer NOT NULL,
	`x` real NOT NULL,
	`y` real NOT NULL,
	`z` real NOT NULL,
	`layer` text,
	`death_id` text,
	`respawn_tick` integer,
	`last_death_tick` integer,
	`duel_opponent_id` text,
	`imported` integer DEFAULT false NOT NULL,
	`erased_at_tick` integer,
	`changed_at_ms` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `players_playerId_unique` ON `players` (`player_id`);--> statement-breakpoint
CREATE INDEX `players_live` ON `players` (`live`) WHERE live = 1;--> statement-breakpoint
CREATE INDEX `players_by_name` ON `players` (`folded_name`);--> statement-breakpoint
CREATE TABLE `positions` (
	`id` integer PRIMARY KEY NOT NULL,
	`online` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `tick_minutes` (
	`minute_ms` integer PRIMARY KEY NOT NULL,
	`first_tick` integer NOT NULL,
	`last_tick` integer NOT NULL,
	`ticks` integer NOT NULL,
	`overruns` integer NOT NULL,
	`p50_ms` real NOT NULL,
	`p99_ms` real NOT NULL,
	`max_ms` real NOT NULL,
	`slowest_tick` integer NOT NULL,
	`max_lateness_ms` real NOT NULL,
	`mean_phases_ms` text NOT NULL,
	`commands` integer NOT NULL,
	`players_online` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `tick_minutes_by_tick` ON `tick_minutes` (`last_tick`);--> statement-breakpoint
CREATE TABLE `tick_timings` (
	`tick` integer PRIMARY KEY NOT NULL,
	`time_ms` integer NOT NULL,
	`duration_ms` real NOT NULL,
	`lateness_ms` real NOT NULL,
	`phases_ms` text NOT NULL,
	`commands` integer NOT NULL,
	`players_online` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `tick_timings_by_time` ON `tick_timings` (`time_ms`);--> statement-breakpoint
CREATE TABLE `catalogs` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`catalog` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `checkpoints` (
	`id` integer PRIMARY KEY NOT NULL,
	`tick` integer NOT NULL,
	`time_ms` integer NOT NULL,
	`reason` text NOT NULL,
	`simulation_version` integer NOT NULL,
	`catalog_id` integer NOT NULL,
	`state` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `world` (
	`world_id` text PRIMARY KEY NOT NULL,
	`demo` integer NOT NULL,
	`created_at_ms` integer NOT NULL,
	`tick` integer NOT NULL,
	`time_ms` integer NOT NULL,
	`random` text NOT NULL,
	`counters` text NOT NULL,
	`catalog_id` integer NOT NULL,
	`saved_through_entry` integer NOT NULL,
	`pruned_through_entry` integer NOT NULL,
	`audit_hash` text NOT NULL
);
--> statement-breakpoint
-- Finds a player by any part of their id or of a name. A rowid is a player's serial, or minus the id of a former name.
-- Two spaces follow each name, so that every part of it, however short, begins a trigram.
CREATE VIRTUAL TABLE `player_names` USING fts5(`name`, `player_id`, content='', tokenize='trigram');
--> statement-breakpoint
-- Otherwise a deleted name would stay in the index, marked as deleted, until a merge.
INSERT INTO `player_names` (`player_names`, rank) VALUES ('secure-delete', 1);
--> statement-breakpoint
CREATE TRIGGER `player_names_add` AFTER INSERT ON `players` BEGIN
  INSERT INTO `player_names` (rowid, `name`, `player_id`) VALUES (new.`serial`, new.`folded_name` || '  ', new.`player_id`);
END;
--> statement-breakpoint
CREATE TRIGGER `player_names_rename` AFTER UPDATE OF `folded_name` ON `players` WHEN old.`folded_name` <> new.`folded_name` BEGIN
  INSERT INTO `player_names` (`player_names`, rowid, `name`, `player_id`) VALUES ('delete', old.`serial`, old.`folded_name` || '  ', old.`player_id`);
  INSERT INTO `player_names` (rowid, `name`, `player_id`) VALUES (new.`serial`, new.`folded_name` || '  ', new.`player_id`);
END;
--> statement-breakpoint
CREATE TRIGGER `player_names_add_former` AFTER INSERT ON `former_names` BEGIN
  INSERT INTO `player_names` (rowid, `name`, `player_id`) VALUES (-new.`id`, new.`folded_name` || '  ', '');
END;
--> statement-breakpoint
CREATE TRIGGER `player_names_erase_former` AFTER DELETE ON `former_names` BEGIN
  INSERT INTO `player_names` (`player_names`, rowid, `name`, `player_id`) VALUES ('delete', -old.`id`, old.`folded_name` || '  ', '');
END;
