CREATE TABLE `erasure_orders` (
	`id` integer PRIMARY KEY NOT NULL,
	`intent_id` text NOT NULL,
	`world_id` text NOT NULL,
	`player_id` text NOT NULL,
	`state` text NOT NULL,
	`ordered_by` text NOT NULL,
	`ordered_at_ms` integer NOT NULL,
	`reason` text NOT NULL,
	`ticket` text,
	`refusals` integer DEFAULT 0 NOT NULL,
	`problem` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `erasure_orders_by_intent` ON `erasure_orders` (`intent_id`,`world_id`);--> statement-breakpoint
CREATE INDEX `erasure_orders_pending` ON `erasure_orders` (`world_id`) WHERE state = 'pending';--> statement-breakpoint
CREATE TABLE `erasures` (
	`id` integer PRIMARY KEY NOT NULL,
	`world_id` text NOT NULL,
	`player_id` text NOT NULL,
	`tick` integer NOT NULL,
	`time_ms` integer NOT NULL,
	`digests` text NOT NULL,
	`most_words` integer NOT NULL,
	`applied` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `erasures_by_player` ON `erasures` (`player_id`,`world_id`,`tick`,`time_ms`);--> statement-breakpoint
CREATE INDEX `erasures_unapplied` ON `erasures` (`id`) WHERE applied = 0;--> statement-breakpoint
CREATE TABLE `call_backs` (
	`world_id` text NOT NULL,
	`player_id` text NOT NULL,
	`home` text NOT NULL,
	`hop` integer NOT NULL,
	`to_world` text NOT NULL,
	`actor` text NOT NULL,
	`reason` text NOT NULL,
	`asked_at_ms` integer NOT NULL,
	PRIMARY KEY(`world_id`, `player_id`, `home`, `hop`)
);
--> statement-breakpoint
CREATE TABLE `old_records` (
	`last_audit_id` integer PRIMARY KEY NOT NULL,
	`world_id` text
);
--> statement-breakpoint
DROP INDEX `requests_open_by_death`;--> statement-breakpoint
ALTER TABLE `requests` ADD `world_id` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `requests` ADD `signed_as` text;--> statement-breakpoint
ALTER TABLE `requests` ADD `former_id` integer;--> statement-breakpoint
CREATE INDEX `requests_by_world` ON `requests` (`world_id`,`state`);--> statement-breakpoint
CREATE INDEX `requests_by_former_id` ON `requests` (`former_id`,`world_id`) WHERE former_id is not null;--> statement-breakpoint
CREATE UNIQUE INDEX `requests_open_by_death` ON `requests` (`death_id`,`world_id`) WHERE state in ('queued', 'waiting', 'sending');--> statement-breakpoint
ALTER TABLE `incidents` ADD `world_id` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `incidents` ADD `former_id` integer;--> statement-breakpoint
ALTER TABLE `notes` ADD `world_id` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `members` ADD `worlds` text;--> statement-breakpoint
ALTER TABLE `audit` ADD `world_id` text;--> statement-breakpoint
ALTER TABLE `audit` ADD `origin` text;--> statement-breakpoint
INSERT INTO `old_records` (`last_audit_id`) SELECT `id` FROM `audit` ORDER BY `id` DESC LIMIT 1;
