import { z } from "zod";
import { EQUIPMENT_SLOTS, MAX_STACK, ZONE_TYPES } from "../catalog/catalog.ts";

export const MAX_ID_LENGTH = 128;
/** The most unstackable units that one spawn puts on the ground. */
export const MAX_SPAWN_UNITS = 128;
export const MAX_LIST_LENGTH = 1000;

// SQLite stores text as UTF-8, where a lone surrogate would come back as another character.
export const isWellFormed = (text: string) => !/\p{Surrogate}/u.test(text);
const storable = (text: z.ZodString) => text.refine(isWellFormed, "must be well-formed Unicode");
const text = (most: number) => storable(z.string().trim().min(1).max(most));

export const idSchema = storable(z.string().min(1).max(MAX_ID_LENGTH));
export const quantitySchema = z.int().min(1).max(MAX_STACK);
export const positionSchema = z.strictObject({ x: z.number(), y: z.number(), z: z.number() });
export const itemStackSchema = z.strictObject({ itemId: idSchema, quantity: quantitySchema });

const id = idSchema;
const position = positionSchema;
const items = z.array(itemStackSchema).max(MAX_LIST_LENGTH);
const ticks = (least: number) =>
  z
    .int()
    .min(least)
    .max(2 ** 31 - 1);
/** Any text: names are cleaned and cut, so that a strange one never costs a death its record. */
const name = z.string().max(10_000);
const gameReason = text(200);
const held = { playerId: id, itemId: id, quantity: quantitySchema };
const ticket = text(200).optional();
const approvedBy = text(200).optional();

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
  .strictObject({ from: id.optional(), to: id.optional(), itemId: id, quantity: quantitySchema })
  .refine((move) => move.from !== move.to, {
    path: ["to"],
    message: "a move needs a from or a to, and they must differ",
  });

const loadoutEntry = itemStackSchema.extend({ equipped: z.boolean().optional() });

/** Each field that holds a list, with what its entries must be. */
export const LIST_FIELDS: readonly [field: string, entry: z.ZodType][] = [
  ["moves", exchangeMove],
  ["loadout", loadoutEntry],
  ["items", itemStackSchema],
  ["maxMinted", itemStackSchema],
];

export const commandSchema = z.discriminatedUnion("type", [
  game("player.join", "Brings a player online, creating them on their first join", {
    playerId: id,
    name: name.optional(),
    position: position.optional(),
  }),
  game("player.leave", "Takes a player offline", { playerId: id }),
  game("world.disconnectAll", "Takes everyone offline and ends all duels, after a game server restarts", {}),
  game("player.move", "Sets a player's position", { playerId: id, position }),
  game("player.kill", "Kills a player", {
    playerId: id,
    killedBy: name.optional(),
    killerId: id.optional(),
    position: position.optional(),
    zoneType: z.enum(ZONE_TYPES).optional(),
  }),
  game("player.respawn", "Respawns a dead player at once", { playerId: id, position: position.optional() }),

  game("item.grant", "Creates items in a player's inventory", {
    ...held,
    reason: gameReason.optional(),
    overflow: z.literal("deliver").optional(),
  }),
  game("item.exchange", "Makes all of its moves between inventories and the game, or none", {
    moves: z.array(exchangeMove).min(1).max(MAX_LIST_LENGTH),
    reason: gameReason,
  }),
  game("delivery.claim", "Moves what fits from a player's delivery to their inventory", { playerId: id }),
  game("item.consume", "Destroys items in a player's inventory", { ...held, reason: gameReason.optional() }),
  game("item.equip", "Wears an item from the inventory", { playerId: id, itemId: id }),
  game("item.unequip", "Moves a worn item to the inventory", { playerId: id, slot: z.enum(EQUIPMENT_SLOTS) }),
  game("item.drop", "Drops items where the player stands", held),
  game("item.pickup", "Picks up what fits of a ground stack", { playerId: id, entityId: id }),
  game("ground.spawn", "Creates items on the ground", {
    itemId: id,
    quantity: quantitySchema,
    position,
    ownerId: id.optional(),
    despawnTicks: ticks(1).optional(),
    protectionTicks: ticks(0).optional(),
  }),

  game("gravestone.open", "Shows a gravestone's contents to one player", { playerId: id, gravestoneId: id }),
  game("gravestone.loot", "Takes what fits from the player's own gravestone", { playerId: id, gravestoneId: id }),
  game("mob.kill", "Rolls a mob's loot onto the ground", { npcId: id, position, killerId: id.optional() }),
  game("resource.place", "Puts a resource node on the map", { nodeId: id, resourceId: id, position }),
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
  }),
  staff("staff.forceRespawn", "Respawns a dead player, online or not", { playerId: id }),
  staff("staff.clearLock", "Sends what a death's lock and gravestone hold to the owner's delivery", { deathId: id }),
  staff("staff.extendGravestone", "Adds ticks to a gravestone's life", { gravestoneId: id, ticks: ticks(1) }),
  staff("staff.respawnResource", "Brings a depleted resource node back now", { nodeId: id }),
  staff("staff.restore", "Sends a death's lost items to the owner's delivery, each unit at most once", {
    deathId: id,
    items: items.min(1).optional(),
    includeTaken: z.boolean().optional(),
    maxMinted: items.optional(),
    dryRun: z.boolean().optional(),
    ticket,
    approvedBy,
  }),
  staff("staff.reclaim", "Takes back what is still held of a death's restored items", { deathId: id, ticket }),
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
  }),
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
