CREATE TABLE `characters` (
	`serial` integer PRIMARY KEY NOT NULL,
	`player_id` text NOT NULL,
	`home` text NOT NULL,
	`last` integer NOT NULL,
	`is_player` integer NOT NULL,
	FOREIGN KEY (`last`) REFERENCES `hops`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `characters_by_player` ON `characters` (`player_id`,`home`);--> statement-breakpoint
CREATE TABLE `hops` (
	`id` integer PRIMARY KEY NOT NULL,
	`player_id` text NOT NULL,
	`home` text NOT NULL,
	`hop` integer NOT NULL,
	`from_world` text NOT NULL,
	`to_world` text NOT NULL,
	`tick` integer NOT NULL,
	`time_ms` integer NOT NULL,
	`transaction` integer,
	`kind` text NOT NULL,
	`of_player` integer NOT NULL,
	`digest` text,
	`name` text,
	`cargo_length` integer NOT NULL,
	`cargo` blob
);
--> statement-breakpoint
CREATE INDEX `hops_by_character` ON `hops` (`player_id`,`home`,`hop`);--> statement-breakpoint
CREATE INDEX `hops_retired` ON `hops` (`player_id`) WHERE kind = 'retired';--> statement-breakpoint
CREATE TABLE `parcels` (
	`id` integer PRIMARY KEY NOT NULL,
	`parcel_id` text NOT NULL,
	`player_id` text NOT NULL,
	`home` text NOT NULL,
	`hop` integer NOT NULL,
	`from_world` text NOT NULL,
	`to_world` text NOT NULL,
	`tick` integer NOT NULL,
	`time_ms` integer NOT NULL,
	`transaction` integer,
	`cargo_length` integer NOT NULL,
	`cargo` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `parcels_by_id` ON `parcels` (`parcel_id`);--> statement-breakpoint
CREATE INDEX `parcels_by_player` ON `parcels` (`player_id`);--> statement-breakpoint
CREATE TABLE `restores` (
	`id` integer PRIMARY KEY NOT NULL,
	`restore_id` text NOT NULL,
	`time_ms` integer NOT NULL,
	`tick` integer NOT NULL,
	`known_until_ms` integer NOT NULL,
	`lifted_at_tick` integer
);
