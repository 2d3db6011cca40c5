// The live records as pages show them: with names, clock times, and the place that each is in.
import { readGravestone, readPile } from "@sexton/db";
import { readPlayerName, readWaitToRespawn } from "@sexton/db/live";
import {
  areaAt,
  type Death,
  type Gravestone,
  type GroundStack,
  type ItemStack,
  type Position,
  protectedFor,
  type ResourceNode,
  STANDING_FATES,
  tileKeyOf,
  totalItems,
  zoneAt,
} from "@sexton/sim";
import { type NamedItem, nameItem, nameItems, type World } from "../server/world";

export function placeOf({ catalog }: World, { x, z }: Pick<Position, "x" | "z">) {
  return {
    x,
    z,
    tileKey: tileKeyOf({ x, z }),
    areaName: areaAt(catalog, { x, z })?.name ?? null,
    zoneType: zoneAt(catalog, { x, z }),
  };
}
export type Place = ReturnType<typeof placeOf>;

const playerOf = ({ db }: World, playerId: string) => ({ playerId, playerName: readPlayerName(db, playerId) });

/** Under the names and values of the day of the death. */
export function nameDeathItems({ carried }: Death, stacks: readonly ItemStack[]): NamedItem[] {
  return totalItems(stacks).map(({ itemId, quantity }) => {
    const { name = itemId, value = 0 } = carried.find((item) => item.itemId === itemId) ?? {};
    return { itemId, quantity, name, value };
  });
}

export function viewDeath(world: World, death: Death) {
  const { deathId, test, tick, timeMs, killedBy, zoneType } = death;
  return {
    ...{ deathId, test, tick, timeMs, killedBy },
    ...playerOf(world, death.playerId),
    // The game may have overruled the map.
    place: { ...placeOf(world, death.position), zoneType },
    dropped: nameDeathItems(death, death.lock?.items ?? []),
  };
}

/** What keeps an open lock open, and the tick at which that ends by itself. */
function stageOf({ db }: World, death: Death) {
  const waiting = readWaitToRespawn(db, death);
  if (waiting) return { name: "dead", online: waiting.online, dueTick: waiting.respawnTick } as const;

  const gravestone = death.gravestoneId === null ? undefined : readGravestone(db, death.gravestoneId);
  if (gravestone)
    return { name: "gravestone", gravestoneId: gravestone.gravestoneId, dueTick: gravestone.expiresAtTick } as const;

  const stacks = readPile(db, tileKeyOf(death.position)).filter((stack) =>
    death.groundItemIds.includes(stack.entityId),
  );
  const dueTick = stacks.length === 0 ? null : Math.max(...stacks.map((stack) => stack.despawnTick));
  return { name: "ground", dueTick } as const;
}

export function viewLock(world: World, death: Death) {
  const standing = death.fates.filter(({ fate }) => STANDING_FATES.includes(fate));
  return {
    ...viewDeath(world, death),
    stage: death.lock?.clearedTick === null ? stageOf(world, death) : null,
    /** What is still in the lock, in the gravestone or on the ground. */
    atStake: nameDeathItems(death, standing),
  };
}

export function viewGravestone(world: World, gravestone: Gravestone) {
  const { gravestoneId, deathId, test, expiresAtTick, spawnedTick } = gravestone;
  return {
    ...{ gravestoneId, deathId, test, expiresAtTick, spawnedTick },
    ...playerOf(world, gravestone.playerId),
    // Only a safe death leaves one, whatever the map says of the spot.
    place: { ...placeOf(world, gravestone.position), zoneType: "SAFE_AREA" as const },
    items: nameItems(world.catalog, gravestone.items),
  };
}

const deathIdsIn = ({ lots }: GroundStack) => [...new Set(lots.flatMap((lot) => lot.deathId ?? []))];

export function viewPile(world: World, tile: { tileKey: string; x: number; z: number }) {
  const stacks = readPile(world.db, tile.tileKey);
  return {
    place: placeOf(world, tile),
    stacks: stacks.length,
    items: nameItems(world.catalog, stacks),
    fromDeath: stacks.some((stack) => deathIdsIn(stack).length > 0),
    anyProtected: stacks.some((stack) => protectedFor(stack) !== null),
    test: stacks.some((stack) => stack.test),
    nextDespawnTick: Math.min(...stacks.map((stack) => stack.despawnTick)),
  };
}

export function viewStack(world: World, stack: GroundStack) {
  const { entityId, test, despawnTick, lootProtectionTick, droppedBy } = stack;
  return {
    ...{ entityId, test, despawnTick, lootProtectionTick },
    item: nameItem(world.catalog, stack),
    owner: droppedBy === null ? null : playerOf(world, droppedBy),
    deathIds: deathIdsIn(stack),
  };
}

export function viewNode(world: World, { nodeId, resourceId, position, respawnTick }: ResourceNode) {
  const resource = world.catalog.resources.get(resourceId);
  return {
    nodeId,
    respawnTick,
    name: resource?.name ?? resourceId,
    skill: resource?.skill ?? null,
    levelRequired: resource?.levelRequired ?? null,
    place: placeOf(world, position),
  };
}
