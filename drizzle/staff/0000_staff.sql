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
CREATE INDEX `requests_by_incident` ON `requests` (`incident_id`,`player_id`,`state`,`value`);--> statement-breakpoint
CREATE TABLE `audit_end` (
	`id` integer PRIMARY KEY NOT NULL,
	`hash` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `credentials` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`account_id` text NOT NULL,
	`provider_id` text NOT NULL,
	`password` text,
	`access_token` text,
	`refresh_token` text,
	`id_token` text,
	`access_token_expires_at` integer,
	`refresh_token_expires_at` integer,
	`scope` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `credentials_member` ON `credentials` (`user_id`);--> statement-breakpoint
CREATE TABLE `members` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`email` text NOT NULL,
	`email_verified` integer DEFAULT false NOT NULL,
	`image` text,
	`role` text NOT NULL,
	`disabled` integer DEFAULT false NOT NULL,
	`last_sign_in_ms` integer,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `members_email_unique` ON `members` (`email`);--> statement-breakpoint
CREATE UNIQUE INDEX `members_name` ON `members` (lower("name"));--> statement-breakpoint
CREATE TABLE `secrets` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`token` text NOT NULL,
	`expires_at` integer NOT NULL,
	`ip_address` text,
	`user_agent` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `members`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_token_unique` ON `sessions` (`token`);--> statement-breakpoint
CREATE INDEX `sessions_member` ON `sessions` (`user_id`);--> statement-breakpoint
CREATE TABLE `audit` (
	`id` integer PRIMARY KEY NOT NULL,
	`time_ms` integer NOT NULL,
	`action` text NOT NULL,
	`actor` text,
	`player_id` text,
	`reason` text,
	`success` integer NOT NULL,
	`failure_reason` text,
	`death_id` text,
	`ticket` text,
	`details` text NOT NULL,
	`hash` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `audit_by_time` ON `audit` (`time_ms`);--> statement-breakpoint
CREATE INDEX `audit_by_action` ON `audit` (`action`,`time_ms`);--> statement-breakpoint
CREATE INDEX `audit_by_player` ON `audit` (`player_id`,`time_ms`) WHERE player_id is not null;--> statement-breakpoint
CREATE INDEX `audit_by_actor` ON `audit` (`actor`,`time_ms`) WHERE actor is not null;--> statement-breakpoint
CREATE INDEX `audit_by_staff` ON `audit` (`time_ms`) WHERE actor is not null;--> statement-breakpoint
CREATE INDEX `audit_failures` ON `audit` (`time_ms`) WHERE success = 0;--> statement-breakpoint
CREATE TABLE `verifications` (
	`id` text PRIMARY KEY NOT NULL,
	`identifier` text NOT NULL,
	`value` text NOT NULL,
	`expires_at` integer NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
