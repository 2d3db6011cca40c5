CREATE TABLE `key_copies` (
	`key_id` integer NOT NULL,
	`world_id` text NOT NULL,
	`state` text NOT NULL,
	PRIMARY KEY(`key_id`, `world_id`),
	FOREIGN KEY (`key_id`) REFERENCES `keys`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `keys` (
	`id` integer PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`name` text NOT NULL,
	`scopes` text NOT NULL,
	`worlds` text,
	`expires_at_ms` integer,
	`created_at_ms` integer NOT NULL,
	`created_by` text NOT NULL,
	`revoked_at_ms` integer,
	`revoked_by` text,
	`last_used_ms` integer,
	`last_refused_ms` integer,
	`restored_at_ms` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `keys_hash_unique` ON `keys` (`hash`);
