import { z } from "zod";
import { EQUIPMENT_SLOTS, GRAVESTONE_REMOVAL_CAUSES } from "./items.ts";
import { ZONE_TYPES } from "./positions.ts";
import {
  gravestoneViewSchema,
  groundItemViewSchema,
  itemsViewSchema,
  itemViewSchema,
  playerViewSchema,
  positionViewSchema,
} from "./views.ts";

const envelope = {
  seq: z.int(),
  tick: z.int(),
  audience: z.enum(["all", "player", "server"]),
  /** The one player who may see it. */
  to: z.string().optional(),
  /** Set on everything that a test death causes. Such events are for the server, and a mirror skips them. */
  test: z.literal(true).optional(),
};

const event = <const Type extends string, Shape extends z.ZodRawShape>(type: Type, summary: string, shape: Shape) =>
  z.object({ ...envelope, type: z.literal(type), ...shape }).describe(summary);

const id = z.string();
const position = positionViewSchema;
const items = itemsViewSchema;
const ofDeath = { playerId: id, deathId: id };
const ofGravestone = { gravestoneId: id, deathId: id };
/** `quantity` is the size of the change, and `remaining` the stack afterwards. */
const stackChange = { entityId: id, itemId: id, quantity: z.int(), remaining: z.int() };
const ofNode = { entityId: id, resourceType: id };

export const holdingsChangeSchema = z.object({
  container: z.string().describe("`inventory`, `equipment`, `delivery` or a container's name"),
  slot: z.enum(EQUIPMENT_SLOTS).optional(),
  itemId: id,
  delta: z.int(),
});
export type HoldingsChange = z.output<typeof holdingsChangeSchema>;

/** What a slot now holds. A slot of `equipment` goes by its name. */
export const slotChangeSchema = z.object({
  container: z.string(),
  slot: z.union([z.int(), z.enum(EQUIPMENT_SLOTS)]),
  item: itemViewSchema.nullable(),
});
export type SlotChange = z.output<typeof slotChangeSchema>;

/** Events never tell a ground unit's id or data, since anyone may come to see it. */
const groundItem = groundItemViewSchema.omit({ instanceId: true, data: true }).shape;

export const eventSchema = z.discriminatedUnion("type", [
  event("PLAYER_JOINED", "A player came online", { playerId: id, name: z.string() }),
  event("PLAYER_LEFT", "A player went offline", { playerId: id }),
  event("PLAYER_IMPORTED", "A player was created by an import", { playerId: id, name: z.string() }),
  event("PLAYER_RENAMED", "A player was given another name", { playerId: id, name: z.string() }),
  event("PLAYER_ERASED", "Staff removed a player's names", { playerId: id }),
  event("PLAYER_TRANSFERRED_OUT", "A player left for another world", { playerId: id, toWorld: id, hop: z.int() }),
  event("PLAYER_TRANSFERRED_IN", "A player arrived from another world, or was called back", {
    playerId: id,
    fromWorld: id,
    hop: z.int(),
  }),
  event("PLAYER_RETIRED", "Staff retired a stale copy of a character who is in `toWorld`. Disconnect them", {
    playerId: id,
    toWorld: id,
    hop: z.int(),
  }),
  event("PLAYER_STATE", "The whole of a player who joined in this tick, as of the tick's end", {
    player: playerViewSchema,
  }),
  event("ENTITY_DEATH", "A player or a mob died", {
    entityId: id,
    entityType: z.enum(["player", "mob"]),
    killedBy: z.string(),
    deathPosition: position,
    deathId: id.optional(),
  }),
  event("PLAYER_SET_DEAD", "A player died or came back to life", {
    ...ofDeath,
    isDead: z.boolean(),
    deathPosition: position.optional(),
  }),
  event("PLAYER_RESPAWNED", "A player respawned", {
    ...ofDeath,
    spawnPosition: position,
    townName: z.string(),
    deathLocation: position,
  }),
  event("DEATH_LOCK_OPENED", "A death's lock was made", ofDeath),
  event("DEATH_LOCK_CLEARED", "A death's lock cleared", ofDeath),
  event("DEATH_RECOVERED", "A lock was still open when the worker started", {
    ...ofDeath,
    position,
    items,
    killedBy: z.string(),
    zoneType: z.enum(ZONE_TYPES),
  }),
  event("DUEL_STARTED", "Two players began a duel", { playerIds: z.array(id) }),
  event("DUEL_ENDED", "A duel ended", { playerIds: z.array(id) }),

  event("GRAVESTONE_SPAWNED", "A gravestone appeared", gravestoneViewSchema.shape),
  event("GRAVESTONE_UPDATED", "A gravestone was extended, paused, resumed, or partly looted or restored", {
    ...ofGravestone,
    ...gravestoneViewSchema.pick({ lootItemCount: true, expiresAtTick: true, paused: true }).shape,
  }),
  event("GRAVESTONE_REMOVED", "A gravestone went", { ...ofGravestone, cause: z.enum(GRAVESTONE_REMOVAL_CAUSES) }),
  event("GRAVESTONE_WARNING", "The owner's gravestone expires soon", { ...ofGravestone, expiresAtTick: z.int() }),
  event("CORPSE_LOOT", "A gravestone's contents, for the player who opened it", { corpseId: id, deathId: id, items }),
  event("CORPSE_EMPTY", "The owner took the last of a gravestone's items", { corpseId: id, ...ofDeath }),
  event("DEATH_HEADSTONE_EXPIRED", "A gravestone's time ran out", { headstoneId: id, ...ofDeath }),

  event("ITEM_DROPPED", "A ground stack appeared, grew by a merge, or with a `quantity` of 0 is protected for longer", {
    ...groundItem,
    remaining: z.int(),
    deathId: id.optional(),
  }),
  event("ITEM_REVEALED", "A stack's protection ended", { ...groundItem, remaining: z.int() }),
  event("ITEM_PICKUP", "A player took from a stack", { ...stackChange, playerId: id }),
  event("ITEM_DESPAWNED", "A stack was destroyed. `itemId` is the entity, and `itemType` the item", {
    itemId: id,
    itemType: id,
    quantity: z.int(),
    remaining: z.int(),
    cause: z.enum(["despawned", "evicted", "removed"]),
  }),
  event("ITEM_REMOVED", "Staff took from a stack", { ...stackChange, deathId: id }),

  event("HOLDINGS_CHANGED", "The net change to a player's holdings in this tick", {
    changes: z.array(holdingsChangeSchema),
    slots: z.array(slotChangeSchema),
  }),
  event("ITEMS_DELIVERED", "Items went from a player's delivery to their inventory", { items }),

  event("RESOURCE_PLACED", "A resource node was put on the map", { ...ofNode, position }),
  event("RESOURCE_REMOVED", "A resource node was taken off the map", ofNode),
  event("RESOURCE_DEPLETED", "A resource node ran out", ofNode),
  event("RESOURCE_RESPAWNED", "A resource node came back", ofNode),

  event("AUDIT_LOG", "An audit row was written", {
    action: z.string(),
    playerId: id.optional(),
    deathId: id.optional(),
    success: z.boolean(),
    failureReason: z.string().optional(),
  }),
]);

export type WorldEvent = z.output<typeof eventSchema>;
export type EventType = WorldEvent["type"];
export type EventOf<Type extends EventType> = Extract<WorldEvent, { type: Type }>;

/** An event before it is numbered and addressed. */
export type EventBody = { [Type in EventType]: Omit<EventOf<Type>, keyof typeof envelope> }[EventType];
