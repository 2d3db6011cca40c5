import type { Lot } from "@sexton/sim";
import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { coordinates, flag, json } from "./columns.ts";

/** The index of tiles leads with the span, so that a tick rewrites a few of its pages and not all of them. */
const GROUND_SPAN = 4096;

/** Only what lies there now, so `maxGroundItems` bounds it. */
export const groundStacks = sqliteTable(
  "ground_stacks",
  {
    /** `groundEntityId` makes the stack's id of this. */
    serial: integer().primaryKey(),
    tileKey: text().notNull(),
    ...coordinates(),
    itemId: text().notNull(),
    quantity: integer().notNull(),
    stacked: flag(),
    test: flag(),
    despawnTick: integer().notNull(),
    droppedBy: text(),
    lootProtectionTick: integer(),
    lots: json<Lot[]>().notNull(),

    span: integer().generatedAlwaysAs(sql.raw(`serial / ${GROUND_SPAN}`)),
  },
  (table) => [index("ground_stacks_by_tile").on(table.span, table.tileKey)],
);

/** The spans that hold any stack, each found with one step of the index. A search by tile must name them. */
export const GROUND_SPANS = sql`(
  with recursive spans(span) as (
    select min(span) from ground_stacks
    union all
    select (select min(span) from ground_stacks where span > spans.span) from spans where span is not null
  )
  select span from spans
)`;

export const nodes = sqliteTable(
  "nodes",
  {
    nodeId: text().primaryKey(),
    resourceId: text().notNull(),
    ...coordinates(),
    depletedAtTick: integer(),
    respawnTick: integer(),
  },
  (table) => [index("nodes_depleted").on(table.respawnTick).where(sql`respawn_tick is not null`)],
);
