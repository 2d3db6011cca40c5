import { z } from "zod";
import type { ItemData } from "./items.ts";
import { EQUIPMENT_SLOTS } from "./items.ts";
import {
  isWellFormed,
  MAX_CONTAINER_SLOTS,
  MAX_DATA_BYTES,
  MAX_ID_LENGTH,
  MAX_LIST_LENGTH,
  MAX_STACK,
  MAX_TRANSFER_LENGTH,
} from "./limits.ts";
import { ZONE_TYPES } from "./positions.ts";

const storable = (text: z.ZodString) => text.refine(isWellFormed, "must be well-formed Unicode");
const text = (most: number) => storable(z.string().trim().min(1).max(most));

export const idSchema = storable(z.string().min(1).max(MAX_ID_LENGTH));
export const quantitySchema = z.int().min(1).max(MAX_STACK);
export const positionSchema = z.strictObject({
  x: z.number(),
  y: z.number(),
  z: z.number(),
  layer: idSchema.optional(),
});
export const itemStackSchema = z.strictObject({ itemId: idSchema, quantity: quantitySchema });

const utf8 = new TextEncoder();
const isItemData = (value: unknown): value is ItemData =>
  typeof value === "object" && value !== null && !Array.isArray(value);
/** Well inside what a request may nest, wherever in a command the data stands. */
const MAX_DATA_DEPTH = 32;

/** JSON would store `null` for a number such as 1e999. */
function isStorable(value: unknown, depthLeft: number): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object" || value === null) return true;
  return depthLeft > 0 && Object.values(value).every((inner) => isStorable(inner, depthLeft - 1));
}

// Not `z.record`, which would drop a key named `__proto__` without a word.
export const itemDataSchema = z
  .unknown()
  .refine(isItemData, { message: "must be a JSON object", abort: true })
  .refine((data) => isStorable(data, MAX_DATA_DEPTH), {
    message: `must be nested at most ${MAX_DATA_DEPTH} deep, with finite numbers`,
    abort: true,
  })
  .refine((data) => utf8.encode(JSON.stringify(data)).length <= MAX_DATA_BYTES, {
    message: `must be at most ${MAX_DATA_BYTES} bytes as JSON`,
    abort: true,
  })
  // A copy, as it will be after storage: the caller keeps no hold on it.
  .overwrite((data) => JSON.parse(JSON.stringify(data)))
  .meta({ type: "object", description: "Gives one unit of an unstackable item its own data, and an id for life" });

/** The most players that one restore, or one of the console's requests, names to take from. */
export const MAX_TAKERS = 100;

const id = idSchema;
const slot = z.int().min(0);
const data = itemDataSchema.optional();
/** `inventory` unless it says otherwise. */
const container = id.optional();
const itemsKept = z.int().min(0).max(MAX_STACK).optional();
const position = positionSchema;
const items = z.array(itemStackSchema).max(MAX_LIST_LENGTH);
/** Without an `instanceId`, an entry means units that have none. */
const chosenItem = itemStackSchema.extend({ instanceId: id.optional() });
const chosenItems = z.array(chosenItem).max(MAX_LIST_LENGTH);
const ticks = (least: number) =>
  z
    .int()
    .min(least)
    .max(2 ** 31 - 1);
/** Any text: names are cleaned and cut, so that a strange one never costs a death its record. */
const name = z.string().max(10_000);
const gameReason = text(200);
const held = { playerId: id, itemId: id, quantity: quantitySchema };
const heldAt = { ...held, container, slot: slot.optional() };
const ticket = text(200).optional();
const asShown = <Schema extends z.ZodType>(schema: Schema) =>
  schema.optional().meta({ description: "What staff were shown. If it has changed, the answer is `preview_changed`" });
const approvedBy = text(200).optional();

export const hopSchema = z.int().min(1);
const sealed = z.string().max(MAX_TRANSFER_LENGTH);
const transfer = sealed.describe("What `player.transferOut` answered");
const parcel = sealed.describe("What `staff.sendParcel` answered");
const character = { playerId: id, home: id.describe("The world that the character first left") };
const expectedHop = z
  .int()
  .min(0)
  .describe("The highest hop that this world knows for the character, or 0. Otherwise the answer is `preview_changed`");

const game = <const Type extends string, Shape extends z.ZodRawShape>(type: Type, summary: string, shape: Shape) =>
  z.strictObject({ type: z.literal(type), id: id.optional(), ...shape }).describe(summary);

/** Who sent a staff command, and why. */
export const staffFields = { actor: text(200), reason: text(2000) };

const staff = <const Type extends `staff.${string}`, Shape extends z.ZodRawShape>(
  type: Type,
  summary: string,
  shape: Shape,
) => game(type, summary, { ...shape, ...staffFields });

const exchangeMove = z
  .strictObject({
    from: id.optional(),
    to: id.optional(),
    itemId: id,
    quantity: quantitySchema,
    fromContainer: container,
    fromSlot: slot.optional(),
    toContainer: container,
    data,
  })
  .superRefine(({ from, to, fromContainer, fromSlot, toContainer, data }, context) => {
    const refuse = (field: string, message: string) => context.addIssue({ code: "custom", path: [field], message });
    if (from === to && (from === undefined || (fromContainer ?? "inventory") === (toContainer ?? "inventory"))) {
      refuse("to", "a move needs a from or a to, and they must differ");
    }
    if (from === undefined && (fromContainer ?? fromSlot) !== undefined)
      refuse("from", "a container or a slot needs its player");
    if (to === undefined && toContainer !== undefined) refuse("to", "a container needs its player");
    if (from !== undefined && data !== undefined) refuse("data", "only a move from the game can give data");
  });

const loadoutEntry = itemStackSchema.extend({ equipped: z.boolean().optional(), container, data });

export const importedEntrySchema = itemStackSchema.extend({ slot: slot.optional(), data });

/** Each field that holds a list, with what its entries must be. */
export const LIST_FIELDS: readonly [field: string, entry: z.ZodType][] = [
  ["moves", exchangeMove],
  ["loadout", loadoutEntry],
  ["items", chosenItem],
  ["maxMinted", chosenItem],
  ["inventory", importedEntrySchema],
];

export const commandSchema = z.discriminatedUnion("type", [
  game("player.join", "Brings a player online, creating them on their first join", {
    playerId: id,
    name: name.optional(),
    position: position.optional(),
  }),
  game("player.rename", "Changes a player's name, online or not", { playerId: id, name }),
  game("player.leave", "Takes a player offline", { playerId: id }),
  game("world.disconnectAll", "Takes everyone offline and ends all duels, after a game server restarts", {}),
  game("player.move", "Sets a player's position", { playerId: id, position }),
  game("player.kill", "Kills a player", {
    playerId: id,
    killedBy: name.optional(),
    killerId: id.optional(),
    position: position.optional(),
    zoneType: z.enum(ZONE_TYPES).optional(),
    itemsKept,
  }),
  game("player.respawn", "Respawns a dead player at once", { playerId: id, position: position.optional() }),
  game("player.import", "Creates an offline player with what they own, once. Needs the staff token", {
    playerId: id,
    name: name.optional(),
    position: position.optional(),
    inventory: z.array(importedEntrySchema).max(MAX_LIST_LENGTH).optional(),
    equipment: z.partialRecord(z.enum(EQUIPMENT_SLOTS), itemStackSchema.extend({ data })).optional(),
    containers: z.record(id, z.array(importedEntrySchema).max(MAX_CONTAINER_SLOTS)).optional(),
    dryRun: z.boolean().optional(),
  }),
  game("player.transferOut", "Packs up an offline player for another world. Asking again gives the same transfer", {
    playerId: id,
    toWorld: id,
  }),
  game("player.transferIn", "Brings in a player from another world, offline, once", { transfer }),

  game("item.grant", "Creates items in a player's inventory, or in a container", {
    ...held,
    reason: gameReason.optional(),
    overflow: z.literal("deliver").optional(),
    container,
    data,
  }),
  game("item.exchange", "Makes all of its moves between players' containers and the game, or none", {
    moves: z.array(exchangeMove).min(1).max(MAX_LIST_LENGTH),
    reason: gameReason,
  }),
  game("delivery.claim", "Moves what fits from a player's delivery to their inventory", { playerId: id }),
  game("item.consume", "Destroys items that a player holds", { ...heldAt, reason: gameReason.optional() }),
  game("item.equip", "Wears an item from the inventory", { playerId: id, itemId: id, slot: slot.optional() }),
  game("item.unequip", "Moves a worn item to the inventory", { playerId: id, slot: z.enum(EQUIPMENT_SLOTS) }),
  game("item.arrange", "Swaps two slots, of which `to` may be empty", {
    playerId: id,
    container,
    from: slot,
    to: slot,
  }),
  game("item.update", "Replaces the data of a unit that the player holds", {
    playerId: id,
    instanceId: id,
    data: itemDataSchema,
  }),
  game("item.drop", "Drops items where the player stands, or at `position`", {
    ...heldAt,
    position: position.optional(),
  }),
  game("item.pickup", "Picks up what fits of a ground stack", { playerId: id, entityId: id }),
  game("ground.spawn", "Creates items on the ground", {
    itemId: id,
    quantity: quantitySchema,
    position,
    ownerId: id.optional(),
    despawnTicks: ticks(1).optional(),
    protectionTicks: ticks(0).optional(),
    data,
  }),
  game("ground.remove", "Destroys a ground stack", { entityId: id }),

  game("gravestone.open", "Shows a gravestone's contents to one player", { playerId: id, gravestoneId: id }),
  game("gravestone.loot", "Takes what fits from the player's own gravestone", {
    playerId: id,
    gravestoneId: id,
    equip: z.boolean().optional(),
  }),
  game("mob.kill", "Rolls a mob's loot onto the ground", { npcId: id, position, killerId: id.optional() }),
  game("resource.place", "Puts a resource node on the map", { nodeId: id, resourceId: id, position }),
  game("resource.remove", "Takes a resource node off the map, for good", { nodeId: id }),
  game("resource.gather", "Reports a successful gathering attempt", {
    playerId: id,
    nodeId: id,
    level: z.int().min(0).optional(),
  }),
  game("duel.start", "Starts a duel between two living players", {
    playerIds: z.tuple([id, id]).refine(([one, other]) => one !== other, "must be two different players"),
  }),
  game("duel.end", "Ends a player's duel and respawns whoever died in it", {
    playerId: id,
    position: position.optional(),
  }),

  staff("staff.endDuel", "Ends a player's duel and respawns whoever died in it", {
    playerId: id,
    position: position.optional(),
    opponentId: asShown(id),
  }),
  staff("staff.forceRespawn", "Respawns a dead player, online or not", { playerId: id, deathId: asShown(id) }),
  staff("staff.clearLock", "Sends what a death's lock and gravestone hold to the owner's delivery", { deathId: id }),
  staff("staff.extendGravestone", "Adds ticks to a gravestone's life", { gravestoneId: id, ticks: ticks(1) }),
  staff("staff.respawnResource", "Brings a depleted resource node back now", {
    nodeId: id,
    depletedAtTick: asShown(z.int()),
  }),
  staff("staff.restore", "Sends a death's lost items to the owner's delivery, each unit at most once", {
    deathId: id,
    items: chosenItems.min(1).optional(),
    fromTaker: z.boolean().optional(),
    maxFromTakers: z
      .array(z.object({ playerId: id, items: chosenItems }))
      .max(MAX_TAKERS)
      .optional(),
    includeTaken: z.boolean().optional(),
    maxMinted: chosenItems.optional(),
    dryRun: z.boolean().optional(),
    ticket,
    approvedBy,
  }),
  staff("staff.reclaim", "Takes back what is still held of a death's restored items", {
    deathId: id,
    restoreId: id.optional(),
    items: chosenItems.min(1).optional(),
    ticket,
    approvedBy,
  }),
  staff("staff.confiscate", "Takes all of these items from a player, or none, and destroys them or passes them on", {
    playerId: id,
    items: chosenItems.min(1),
    toPlayerId: id.optional(),
    ticket,
    approvedBy,
  }),
  staff("staff.erasePlayer", "Removes the names of a player who is offline", { playerId: id, ticket }),
  staff("staff.compensate", "Creates items in a player's delivery", {
    playerId: id,
    items: items.min(1),
    ticket,
    approvedBy,
  }),
  staff("staff.testDeath", "Kills a new test player, whose items no real player can see", {
    loadout: z.array(loadoutEntry).max(MAX_LIST_LENGTH),
    position,
    killedBy: name.optional(),
    killerId: id.optional(),
    inDuel: z.boolean().optional(),
    offline: z.boolean().optional(),
    itemsKept,
  }),

  staff("staff.finishHop", "Brings in a player from another world, even while this one waits for the fleet check", {
    transfer,
    expectedHop,
    ticket,
  }),
  staff("staff.retireCopy", "Destroys all that a stale copy of a character has, and marks it as away at `hop`", {
    ...character,
    expectedHop,
    hop: hopSchema,
    toWorld: id,
    ticket,
  }),
  staff("staff.learnHop", "Tells this world of a higher hop than it knows, which took the character to `toWorld`", {
    ...character,
    expectedHop,
    hop: hopSchema,
    toWorld: id,
    ticket,
  }),
  staff("staff.reviveCopy", "Brings back a character that no world has, as it last left this one or was retired", {
    ...character,
    expectedHop,
    hop: hopSchema,
    ticket,
  }),
  staff("staff.voidHop", "Makes sure that a hop to this world never arrives", {
    ...character,
    hop: hopSchema,
    fromWorld: id,
    ticket,
  }),
  staff("staff.takeBackHop", "Brings back a character whose hop from this world can never arrive", {
    ...character,
    hop: hopSchema,
    destination: z.enum(["voided", "absent"]).describe("Why it can't: that world voided it, or doesn't exist"),
    ticket,
  }),
  staff("staff.sendParcel", "Packs up what waits for an away player. The same `parcelId` gives the same parcel", {
    parcelId: id,
    playerId: id,
    toWorld: id,
    hop: hopSchema.optional().describe("The hop that took the player to `toWorld`. By default, the highest known here"),
    ticket,
  }),
  staff("staff.receiveParcel", "Puts a parcel's items in its player's delivery, once", { parcel, ticket }),
  staff(
    "staff.learnParcel",
    "Tells this world of a parcel that it has forgotten, so that it isn't sent or received twice",
    {
      parcel,
      ticket,
    },
  ),
  staff("staff.liftFence", "Lets a restored world take the game's hop commands again", { restoreId: id, ticket }),
]);

export type Command = z.output<typeof commandSchema>;
export type CommandType = Command["type"];
export type CommandOf<Type extends CommandType> = Extract<Command, { type: Type }>;
export type StaffCommand = CommandOf<Extract<CommandType, `staff.${string}`>>;

export const COMMAND_TYPES: readonly CommandType[] = commandSchema.options.map((option) => option.shape.type.value);

export function isStaffType(type: CommandType): type is StaffCommand["type"] {
  return type.startsWith("staff.");
}

export function isStaffCommand(command: Command): command is StaffCommand {
  return isStaffType(command.type);
}

export function needsStaffToken(type: CommandType): boolean {
  return isStaffType(type) || type === "player.import";
}
