// The shapes that the API answers with.
import { z } from "zod";
import { DESTRUCTION_CAUSES, EQUIPMENT_SLOTS, FATE_KINDS } from "./items.ts";
import { ZONE_TYPES } from "./positions.ts";

export const positionViewSchema = z.object({
  x: z.number(),
  y: z.number(),
  z: z.number(),
  layer: z.string().optional(),
});

export const itemViewSchema = z.object({
  itemId: z.string(),
  quantity: z.int(),
  instanceId: z.string().optional(),
  data: z.record(z.string(), z.unknown()).optional(),
});
const item = itemViewSchema;
export const itemsViewSchema = z.array(item);

const position = positionViewSchema;
const items = itemsViewSchema;

/** In order of arrival. A mirror's totals have no `slot`; whatever the worker sends has. */
const slottedItems = z.array(item.extend({ slot: z.int().optional() }));

/** While its owner is offline a gravestone may not age. Its `expiresAtTick` moves on when they return. */
const paused = z.literal(true).optional();

export const playerViewSchema = z.object({
  playerId: z.string(),
  name: z.string(),
  online: z.boolean(),
  dead: z.boolean(),
  position,
  inventory: slottedItems,
  equipment: z.partialRecord(z.enum(EQUIPMENT_SLOTS), item),
  delivery: items,
  /** Left out of snapshots and events. */
  containers: z.record(z.string(), slottedItems).optional(),
  locks: z.array(z.string()),
  /** Set while the character is in another world, or on the way there. `toWorld` is the last that this one knows of. */
  away: z.object({ toWorld: z.string(), hop: z.int() }).optional(),
});
export type PlayerView = z.output<typeof playerViewSchema>;

/** What, beyond the zone and `itemsKeptOnDeath`, decided a death's outcome. Lists are of item ids unless they say otherwise. */
export const deathRulesSchema = z.object({
  /** The kill's own count of units to keep. */
  itemsKept: z.int().optional(),
  alwaysKept: z.array(z.string()).optional(),
  alwaysDestroyed: z.array(z.string()).optional(),
  /** Untradeables that only their owner can pick up. */
  bound: z.array(z.string()).optional(),
  /** The names of containers whose contents were carried into the death. */
  droppedContainers: z.array(z.string()).optional(),
  gravestonePausesOffline: z.literal(true).optional(),
});
export type DeathRules = z.output<typeof deathRulesSchema>;

export const deathViewSchema = z.object({
  deathId: z.string(),
  playerId: z.string(),
  tick: z.int(),
  zoneType: z.enum(ZONE_TYPES),
  killedBy: z.string(),
  killerId: z.string().optional(),
  position,
  test: z.boolean(),
  rules: deathRulesSchema.optional(),
  lock: z
    .object({
      timestamp: z.int(),
      itemCount: z.int(),
      items,
      keptItems: items,
      gravestoneId: z.string().optional(),
      groundItemIds: z.array(z.string()),
    })
    .nullable(),
  gravestone: z.object({ gravestoneId: z.string(), expiresAtTick: z.int(), paused, items }).nullable(),
  fates: z.array(
    item.extend({
      fate: z.enum(FATE_KINDS),
      tick: z.int(),
      by: z.string().optional(),
      cause: z.enum(DESTRUCTION_CAUSES).optional(),
    }),
  ),
});
export type DeathView = z.output<typeof deathViewSchema>;

export const gravestoneViewSchema = z.object({
  gravestoneId: z.string(),
  deathId: z.string(),
  playerId: z.string(),
  position,
  lootItemCount: z.int(),
  expiresAtTick: z.int(),
  paused,
});
export type GravestoneView = z.output<typeof gravestoneViewSchema>;

export const groundItemViewSchema = item.extend({
  entityId: z.string(),
  position,
  despawnTick: z.int(),
  droppedBy: z.string().optional(),
  lootProtectionTick: z.int().optional(),
});
export type GroundItemView = z.output<typeof groundItemViewSchema>;

export const pileViewSchema = z.object({
  tileKey: z.string(),
  topItemEntityId: z.string().nullable(),
  items: z.array(groundItemViewSchema),
});
export type PileView = z.output<typeof pileViewSchema>;

export const resourceViewSchema = z.object({
  nodeId: z.string(),
  resourceId: z.string(),
  position,
  depleted: z.boolean(),
  depletedAtTick: z.int().nullable(),
});
export type ResourceView = z.output<typeof resourceViewSchema>;

export const snapshotSchema = z.object({
  tick: z.int(),
  seq: z.int(),
  players: z.array(playerViewSchema),
  gravestones: z.array(gravestoneViewSchema),
  groundItems: z.array(groundItemViewSchema),
  resources: z.array(resourceViewSchema),
});
export type Snapshot = z.output<typeof snapshotSchema>;
