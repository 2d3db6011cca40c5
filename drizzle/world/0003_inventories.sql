CREATE TABLE `removed_nodes` (
	`node_id` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `container_slots` (
	`player_id` text NOT NULL,
	`container` text NOT NULL,
	`slot` integer NOT NULL,
	`arrival` integer NOT NULL,
	`item_id` text NOT NULL,
	`quantity` integer NOT NULL,
	`stacked` integer NOT NULL,
	`instance_id` text,
	`data` text,
	PRIMARY KEY(`player_id`, `container`, `slot`)
);
--> statement-breakpoint
DROP INDEX `ledger_by_receiver`;--> statement-breakpoint
ALTER TABLE `ledger` DROP COLUMN `receiver_id`;--> statement-breakpoint
ALTER TABLE `ledger` ADD `receiver_id` text GENERATED ALWAYS AS (case when from_id <> to_id and from_kind <> 'source' and from_kind <> 'sink' and from_kind <> 'ground' and from_kind <> 'gravestone' and from_kind <> 'lock' and from_kind <> 'kept' and to_kind <> 'source' and to_kind <> 'sink' and to_kind <> 'ground' and to_kind <> 'gravestone' and to_kind <> 'lock' and to_kind <> 'kept' then to_id end) VIRTUAL;--> statement-breakpoint
CREATE INDEX `ledger_by_receiver` ON `ledger` (`span`,`receiver_id`) WHERE receiver_id is not null;--> statement-breakpoint
ALTER TABLE `ledger` ADD `transaction` integer;--> statement-breakpoint
ALTER TABLE `ledger` ADD `from_slot` integer;--> statement-breakpoint
ALTER TABLE `ledger` ADD `to_slot` integer;--> statement-breakpoint
ALTER TABLE `ledger` ADD `instance_id` text;--> statement-breakpoint
ALTER TABLE `ledger` ADD `data` text;--> statement-breakpoint
ALTER TABLE `ledger` ADD `copy_of` text;--> statement-breakpoint
CREATE INDEX `ledger_by_instance` ON `ledger` (`instance_id`) WHERE instance_id is not null;--> statement-breakpoint
ALTER TABLE `deaths` ADD `layer` text;--> statement-breakpoint
ALTER TABLE `gravestones` ADD `layer` text;--> statement-breakpoint
ALTER TABLE `gravestones` ADD `paused_at_tick` integer;--> statement-breakpoint
ALTER TABLE `ground_stacks` ADD `layer` text;--> statement-breakpoint
ALTER TABLE `ground_stacks` ADD `instance_id` text;--> statement-breakpoint
ALTER TABLE `ground_stacks` ADD `data` text;--> statement-breakpoint
ALTER TABLE `nodes` ADD `layer` text;--> statement-breakpoint
ALTER TABLE `players` ADD `layer` text;--> statement-breakpoint
ALTER TABLE `players` ADD `imported` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `positions` ADD `layer` text;