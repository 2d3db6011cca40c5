CREATE TABLE `webhook_endpoints` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`name` text NOT NULL,
	`format` text NOT NULL,
	`url` text NOT NULL,
	`events` text NOT NULL,
	`worlds` text,
	`secret` text NOT NULL,
	`old_secret` text,
	`rotated_at_ms` integer,
	`console_url` text,
	`paused` text,
	`not_before_ms` integer DEFAULT 0 NOT NULL,
	`created_at_ms` integer NOT NULL,
	`created_by` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `webhook_deliveries` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`endpoint_id` integer NOT NULL,
	`message_id` text NOT NULL,
	`type` text NOT NULL,
	`world_id` text,
	`data` text NOT NULL,
	`queued_at_ms` integer NOT NULL,
	`state` text NOT NULL,
	`due_at_ms` integer NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL,
	`tried_at_ms` integer,
	`outcome` text,
	FOREIGN KEY (`endpoint_id`) REFERENCES `webhook_endpoints`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `webhook_deliveries_due` ON `webhook_deliveries` (`endpoint_id`,`state`,`due_at_ms`);--> statement-breakpoint
CREATE INDEX `webhook_deliveries_by_attempt` ON `webhook_deliveries` (`endpoint_id`,`tried_at_ms`);--> statement-breakpoint
CREATE INDEX `webhook_deliveries_by_age` ON `webhook_deliveries` (`queued_at_ms`);--> statement-breakpoint
CREATE TABLE `webhook_cursors` (
	`world_id` text NOT NULL,
	`type` text NOT NULL,
	`time_ms` integer NOT NULL,
	PRIMARY KEY(`world_id`, `type`)
);
--> statement-breakpoint
CREATE TABLE `webhook_findings` (
	`digest` text PRIMARY KEY NOT NULL,
	`found_at_ms` integer NOT NULL
);
