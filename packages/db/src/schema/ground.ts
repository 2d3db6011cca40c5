import type { Lot } from "@sexton/sim";
import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { coordinates, flag, json } from "./columns.ts";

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
  },
  (table) => [index("ground_stacks_by_tile").on(table.tileKey)],
);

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
