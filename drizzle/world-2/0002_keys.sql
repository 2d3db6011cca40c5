CREATE TABLE `keys` (
	`hash` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`scopes` text NOT NULL,
	`expires_at_ms` integer,
	`created_at_ms` integer NOT NULL,
	`created_by` text NOT NULL,
	`revoked_at_ms` integer,
	`revoked_by` text,
	`last_used_ms` integer,
	`restored_at_ms` integer
);
