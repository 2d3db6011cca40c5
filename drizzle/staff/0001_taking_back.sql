CREATE TABLE `request_takers` (
	`player_id` text NOT NULL,
	`request_id` integer NOT NULL,
	PRIMARY KEY(`player_id`, `request_id`)
);
--> statement-breakpoint
DROP INDEX `requests_open_by_player`;--> statement-breakpoint
CREATE INDEX `requests_by_player` ON `requests` (`player_id`);--> statement-breakpoint
CREATE INDEX `requests_by_death` ON `requests` (`death_id`);--> statement-breakpoint
CREATE INDEX `requests_by_ticket` ON `requests` (ticket collate nocase) WHERE ticket is not null;--> statement-breakpoint
CREATE INDEX `audit_by_ticket` ON `audit` (ticket collate nocase,`time_ms`) WHERE ticket is not null;