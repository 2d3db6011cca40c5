// The shapes that the API answers with, and how each is made from the records.
import { z } from "zod";
import { EQUIPMENT_SLOTS, ZONE_TYPES } from "../catalog/catalog.ts";
import { countStacks, toItems } from "../ledger/parcels.ts";
import {
  DESTRUCTION_CAUSES,
  type Death,
  FATE_KINDS,
  type Gravestone,
  type GroundStack,
  type Player,
  type ResourceNode,
} from "./records.ts";

export const positionViewSchema = z.object({ x: z.number(), y: z.number(), z: z.number() });
const item = z.object({ itemId: z.string(), quantity: z.int() });
export const itemsViewSchema = z.array(item);
const position = positionViewSchema;
const items = itemsViewSchema;

export const playerViewSchema = z.object({
  playerId: z.string(),
  name: z.string(),
  online: z.boolean(),
  dead: z.boolean(),
  position,
  inventory: items,
  equipment: z.partialRecord(z.enum(EQUIPMENT_SLOTS), item),
  delivery: items,
  locks: z.array(z.string()),
});
export type PlayerView = z.output<typeof playerViewSchema>;

export function playerView(player: Player, locks: string[]): PlayerView {
  const { playerId, name, online, position, holdings } = player;
  const equipment: PlayerView["equipment"] = {};
  for (const slot of EQUIPMENT_SLOTS) {
    const worn = holdings.equipment[slot];
    if (worn) equipment[slot] = { itemId: worn.itemId, quantity: worn.quantity };
  }
  const [inventory, delivery] = [toItems(holdings.inventory), toItems(holdings.delivery)];
  return { playerId, name, online, dead: player.deathId !== null, position, inventory, equipment, delivery, locks };
}

export const deathViewSchema = z.object({
  deathId: z.string(),
  playerId: z.string(),
  tick: z.int(),
  zoneType: z.enum(ZONE_TYPES),
  killedBy: z.string(),
  killerId: z.string().optional(),
  position,
  test: z.boolean(),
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
  gravestone: z.object({ gravestoneId: z.string(), expiresAtTick: z.int(), items }).nullable(),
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

/** `gravestone` is the one that stands for this death, if any. */
export function deathView(death: Death, gravestone: Gravestone | undefined): DeathView {
  const { deathId, playerId, tick, zoneType, killedBy, killerId, position, test, lock } = death;
  return {
    deathId,
    playerId,
    tick,
    zoneType,
    killedBy,
    ...(killerId !== null && { killerId }),
    position,
    test,
    lock:
      lock?.clearedTick === null
        ? {
            timestamp: death.timeMs,
            itemCount: countStacks(lock.items),
            items: toItems(lock.items),
            keptItems: toItems(lock.keptItems),
            ...(gravestone && { gravestoneId: gravestone.gravestoneId }),
            groundItemIds: [...death.groundItemIds],
          }
        : null,
    gravestone: gravestone
      ? {
          gravestoneId: gravestone.gravestoneId,
          expiresAtTick: gravestone.expiresAtTick,
          items: toItems(gravestone.items),
        }
      : null,
    fates: death.fates.map(({ stacked: _stacked, ...fate }) => fate),
  };
}

export const gravestoneViewSchema = z.object({
  gravestoneId: z.string(),
  deathId: z.string(),
  playerId: z.string(),
  position,
  lootItemCount: z.int(),
  expiresAtTick: z.int(),
});
export type GravestoneView = z.output<typeof gravestoneViewSchema>;

/** What everyone may know of a gravestone. */
export function gravestoneView({
  gravestoneId,
  deathId,
  playerId,
  position,
  items,
  expiresAtTick,
}: Gravestone): GravestoneView {
  return { gravestoneId, deathId, playerId, position, lootItemCount: countStacks(items), expiresAtTick };
}

export const groundItemViewSchema = item.extend({
  entityId: z.string(),
  position,
  despawnTick: z.int(),
  droppedBy: z.string().optional(),
  lootProtectionTick: z.int().optional(),
});
export type GroundItemView = z.output<typeof groundItemViewSchema>;

export function groundItemView(stack: GroundStack): GroundItemView {
  const { entityId, itemId, quantity, position, despawnTick } = stack;
  const view: GroundItemView = { entityId, itemId, quantity, position, despawnTick };
  if (stack.droppedBy !== null) view.droppedBy = stack.droppedBy;
  if (stack.lootProtectionTick !== null) view.lootProtectionTick = stack.lootProtectionTick;
  return view;
}

export const pileViewSchema = z.object({
  tileKey: z.string(),
  topItemEntityId: z.string().nullable(),
  items: z.array(groundItemViewSchema),
});
export type PileView = z.output<typeof pileViewSchema>;

export function pileView(tileKey: string, stacks: readonly GroundStack[]): PileView {
  const items = stacks.toSorted((a, b) => b.serial - a.serial).map(groundItemView);
  return { tileKey, topItemEntityId: items[0]?.entityId ?? null, items };
}

export const resourceViewSchema = z.object({
  nodeId: z.string(),
  resourceId: z.string(),
  position,
  depleted: z.boolean(),
  depletedAtTick: z.int().nullable(),
});
export type ResourceView = z.output<typeof resourceViewSchema>;

export function resourceView({ nodeId, resourceId, position, depletedAtTick }: ResourceNode): ResourceView {
  return { nodeId, resourceId, position, depleted: depletedAtTick !== null, depletedAtTick };
}
