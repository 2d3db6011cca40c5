import { coordinates, flag } from "@sexton/sqlite";
import { sql } from "drizzle-orm";
import { index, integer, real, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Only what lies there now, so `maxGroundItems` bounds it. It has no index, so that a tick rewrites few pages. */
export const groundStacks = sqliteTable("ground_stacks", {
  /** `groundEntityId` makes the stack's id of this. */
  serial: integer().primaryKey(),
  /** A stack lies at the centre of its tile. */
  tileX: integer().notNull(),
  tileZ: integer().notNull(),
  y: real().notNull(),
  layer: text(),
  /** A name, as is `droppedBy`. */
  item: integer().notNull(),
  quantity: integer().notNull(),
  stacked: flag(),
  test: flag(),
  despawnTick: integer().notNull(),
  droppedBy: integer(),
  lootProtectionTick: integer(),
  /** The number of the first death that has units in it. */
  death: integer(),
  /** JSON: its `instanceId` and `data`, and its `lots` unless it is all one lot. */
  extras: text(),
});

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

/** Nodes of the manifests that the game removed, and that a start must not place again. */
export const removedNodes = sqliteTable("removed_nodes", { nodeId: text().primaryKey() });
