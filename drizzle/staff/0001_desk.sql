CREATE TABLE `incidents` (
	`id` integer PRIMARY KEY NOT NULL,
	`intent_id` text NOT NULL,
	`from_ms` integer NOT NULL,
	`to_ms` integer NOT NULL,
	`zones` text NOT NULL,
	`reason` text NOT NULL,
	`ticket` text,
	`started_by` text NOT NULL,
	`started_at_ms` integer NOT NULL,
	`stopped_by` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `incidents_intentId_unique` ON `incidents` (`intent_id`);--> statement-breakpoint
CREATE TABLE `notes` (
	`id` integer PRIMARY KEY NOT NULL,
	`intent_id` text NOT NULL,
	`player_id` text NOT NULL,
	`author` text NOT NULL,
	`time_ms` integer NOT NULL,
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `notes_intentId_unique` ON `notes` (`intent_id`);--> statement-breakpoint
CREATE INDEX `notes_by_player` ON `notes` (`player_id`);--> statement-breakpoint
CREATE TABLE `requests` (
	`id` integer PRIMARY KEY NOT NULL,
	`intent_id` text,
	`incident_id` integer,
	`state` text NOT NULL,
	`player_id` text NOT NULL,
	`player_name` text NOT NULL,
	`death_id` text,
	`asked` text NOT NULL,
	`value` real NOT NULL,
	`grounds` text NOT NULL,
	`reason` text NOT NULL,
	`ticket` text,
	`requested_by` text NOT NULL,
	`requested_at_ms` integer NOT NULL,
	`approved_by` text,
	`approved_at_ms` integer,
	`approval_note` text,
	`command_id` text,
	`sent` text,
	`sent_at_ms` integer,
	`closed_at_ms` integer,
	`closed_by` text,
	`closing_note` text,
	`refusal_code` text,
	`held_up` text,
	FOREIGN KEY (`incident_id`) REFERENCES `incidents`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `requests_intentId_unique` ON `requests` (`intent_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `requests_open_by_death` ON `requests` (`death_id`) WHERE state in ('queued', 'waiting', 'sending');--> statement-breakpoint
CREATE INDEX `requests_open_by_player` ON `requests` (`player_id`) WHERE state in ('queued', 'waiting', 'sending');--> statement-breakpoint
CREATE INDEX `requests_by_state` ON `requests` (`state`);--> statement-breakpoint
CREATE INDEX `requests_needing_approval` ON `requests` (`id`) WHERE grounds <> '[]';--> statement-breakpoint
CREATE INDEX `requests_by_incident` ON `requests` (`incident_id`,`player_id`,`state`,`value`);