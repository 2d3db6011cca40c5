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
CREATE INDEX `audit_by_actor` ON `audit` (`actor`,`time_ms`) WHERE actor is not null;--> statement-breakpoint
CREATE INDEX `audit_by_death` ON `audit` (`death_id`) WHERE death_id is not null;--> statement-breakpoint
CREATE INDEX `audit_by_staff` ON `audit` (`time_ms`) WHERE actor is not null;--> statement-breakpoint
CREATE INDEX `audit_by_outcome` ON `audit` (`action`,`success`,`time_ms`);--> statement-breakpoint
CREATE INDEX `audit_failures` ON `audit` (`time_ms`) WHERE success = 0;--> statement-breakpoint
CREATE TABLE `deaths` (
	`serial` integer PRIMARY KEY NOT NULL,
	`death_id` text NOT NULL,
	`player_id` text NOT NULL,
	`test` integer NOT NULL,
	`live` integer NOT NULL,
	`lock_open` integer NOT NULL,
	`tick` integer NOT NULL,
	`time_ms` integer NOT NULL,
	`zone_type` text NOT NULL,
	`x` real NOT NULL,
	`y` real NOT NULL,
	`z` real NOT NULL,
	`killed_by` text NOT NULL,
	`killer_id` text,
	`was_online` integer NOT NULL,
	`respawned_tick` integer,
	`gravestone_id` text,
	`ground_item_ids` text NOT NULL,
	`carried` text NOT NULL,
	`fates` text NOT NULL,
	`lock` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `deaths_deathId_unique` ON `deaths` (`death_id`);--> statement-breakpoint
CREATE INDEX `deaths_by_time` ON `deaths` (`time_ms`);--> statement-breakpoint
CREATE INDEX `deaths_by_zone` ON `deaths` (`zone_type`,`time_ms`);--> statement-breakpoint
CREATE INDEX `deaths_by_player` ON `deaths` (`player_id`);--> statement-breakpoint
CREATE INDEX `deaths_live` ON `deaths` (`live`) WHERE live = 1;--> statement-breakpoint
CREATE INDEX `deaths_locked` ON `deaths` (`lock_open`) WHERE lock_open = 1;--> statement-breakpoint
CREATE TABLE `gravestones` (
	`gravestone_id` text PRIMARY KEY NOT NULL,
	`death_id` text NOT NULL,
	`player_id` text NOT NULL,
	`test` integer NOT NULL,
	`x` real NOT NULL,
	`y` real NOT NULL,
	`z` real NOT NULL,
	`spawned_tick` integer NOT NULL,
	`warning_tick` integer,
	`expires_at_tick` integer NOT NULL,
	`removed_tick` integer,
	`removal_cause` text,
	`items` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `gravestones_deathId_unique` ON `gravestones` (`death_id`);--> statement-breakpoint
CREATE INDEX `gravestones_standing` ON `gravestones` (`expires_at_tick`) WHERE removed_tick is null;--> statement-breakpoint
CREATE TABLE `ground_stacks` (
	`serial` integer PRIMARY KEY NOT NULL,
	`tile_key` text NOT NULL,
	`x` real NOT NULL,
	`y` real NOT NULL,
	`z` real NOT NULL,
	`item_id` text NOT NULL,
	`quantity` integer NOT NULL,
	`stacked` integer NOT NULL,
	`test` integer NOT NULL,
	`despawn_tick` integer NOT NULL,
	`dropped_by` text,
	`loot_protection_tick` integer,
	`lots` text NOT NULL,
	`span` integer GENERATED ALWAYS AS (serial / 4096) VIRTUAL
);
--> statement-breakpoint
CREATE INDEX `ground_stacks_by_tile` ON `ground_stacks` (`span`,`tile_key`);--> statement-breakpoint
CREATE TABLE `nodes` (
	`node_id` text PRIMARY KEY NOT NULL,
	`resource_id` text NOT NULL,
	`x` real NOT NULL,
	`y` real NOT NULL,
	`z` real NOT NULL,
	`depleted_at_tick` integer,
	`respawn_tick` integer
);
--> statement-breakpoint
CREATE INDEX `nodes_depleted` ON `nodes` (`respawn_tick`) WHERE respawn_tick is not null;--> statement-breakpoint
CREATE TABLE `ledger` (
	`id` integer PRIMARY KEY NOT NULL,
	`tick` integer NOT NULL,
	`time_ms` integer NOT NULL,
	`item_id` text NOT NULL,
	`quantity` integer NOT NULL,
	`stacked` integer NOT NULL,
	`from_kind` text NOT NULL,
	`from_id` text NOT NULL,
	`to_kind` text NOT NULL,
	`to_id` text NOT NULL,
	`reason` text NOT NULL,
	`death_id` text,
	`tile_key` text,
	`span` integer GENERATED ALWAYS AS (id / 50000) VIRTUAL,
	`player_id` text GENERATED ALWAYS AS (case when from_kind <> 'source' and from_kind <> 'sink' and from_kind <> 'ground' and from_kind <> 'gravestone' and from_kind <> 'lock' and from_kind <> 'kept' then from_id when to_kind <> 'source' and to_kind <> 'sink' and to_kind <> 'ground' and to_kind <> 'gravestone' and to_kind <> 'lock' and to_kind <> 'kept' then to_id end) VIRTUAL,
	`receiver_id` text GENERATED ALWAYS AS (case when from_kind = 'inventory' and to_kind = 'inventory' then to_id end) VIRTUAL
);
--> statement-breakpoint
CREATE INDEX `ledger_by_player` ON `ledger` (`span`,`player_id`) WHERE player_id is not null;--> statement-breakpoint
CREATE INDEX `ledger_by_receiver` ON `ledger` (`span`,`receiver_id`) WHERE receiver_id is not null;--> statement-breakpoint
CREATE INDEX `ledger_by_death` ON `ledger` (`death_id`) WHERE death_id is not null;--> statement-breakpoint
CREATE INDEX `ledger_from_ground` ON `ledger` (`from_id`) WHERE from_kind = 'ground';--> statement-breakpoint
CREATE TABLE `opening_balances` (
	`kind` text NOT NULL,
	`account_id` text NOT NULL,
	`item_id` text NOT NULL,
	`quantity` integer NOT NULL,
	PRIMARY KEY(`account_id`, `kind`, `item_id`)
);
--> statement-breakpoint
CREATE TABLE `command_ids` (
	`serial` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`tick` integer NOT NULL,
	`position` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `command_ids_id_unique` ON `command_ids` (`id`);--> statement-breakpoint
CREATE TABLE `command_log` (
	`tick` integer PRIMARY KEY NOT NULL,
	`input` blob NOT NULL,
	`results` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `event_pages` (
	`last_seq` integer PRIMARY KEY NOT NULL,
	`first_seq` integer NOT NULL,
	`tick` integer NOT NULL,
	`events` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `holdings` (
	`player_id` text PRIMARY KEY NOT NULL,
	`through_entry` integer NOT NULL,
	`holdings` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `players` (
	`serial` integer PRIMARY KEY NOT NULL,
	`player_id` text NOT NULL,
	`name` text NOT NULL,
	`test` integer NOT NULL,
	`online` integer NOT NULL,
	`live` integer NOT NULL,
	`x` real NOT NULL,
	`y` real NOT NULL,
	`z` real NOT NULL,
	`death_id` text,
	`respawn_tick` integer,
	`last_death_tick` integer,
	`duel_opponent_id` text,
	`changed_at_ms` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `players_playerId_unique` ON `players` (`player_id`);--> statement-breakpoint
CREATE INDEX `players_live` ON `players` (`live`) WHERE live = 1;--> statement-breakpoint
CREATE INDEX `players_by_name` ON `players` (name collate nocase);--> statement-breakpoint
CREATE TABLE `positions` (
	`player_id` text PRIMARY KEY NOT NULL,
	`x` real NOT NULL,
	`y` real NOT NULL,
	`z` real NOT NULL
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
