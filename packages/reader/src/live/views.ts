// The live records as pages show them: with names, clock times, and the place that each is in.

import { readGravestone, readPile, readStacks } from "@sexton/db";
import { readPlayerName, readWaitToRespawn } from "@sexton/db/live";
import { parseTileKey, type Spot, tileKeyOf } from "@sexton/protocol";
import {
  areaAt,
  type Death,
  type Gravestone,
  type GroundStack,
  priced,
  protectedFor,
  type ResourceNode,
  STANDING_FATES,
  turnsPublic,
  withFate,
  zoneAt,
} from "@sexton/sim";
import { nameItem, nameItems } from "../items.ts";
import type { World } from "../world-file.ts";

export function placeOf({ catalog }: World, { x, z, layer }: Spot) {
  const spot: Spot = layer === undefined ? { x, z } : { x, z, layer };
  return {
    ...spot,
    tileKey: tileKeyOf(spot),
    areaName: areaAt(catalog, spot)?.name ?? null,
    zoneType: zoneAt(catalog, spot),
  };
}
export type Place = ReturnType<typeof placeOf>;

const playerOf = ({ db }: World, playerId: string) => ({ playerId, playerName: readPlayerName(db, playerId) });

export function viewDeath(world: World, death: Death) {
  const { deathId, test, tick, timeMs, killedBy, zoneType } = death;
  return {
    ...{ deathId, test, tick, timeMs, killedBy },
    ...playerOf(world, death.playerId),
    // The game may have overruled the map.
    place: { ...placeOf(world, death.position), zoneType },
    dropped: priced(death.lock?.items ?? [], death.carried),
  };
}

/** What keeps an open lock open, and the tick at which that ends by itself. */
function stageOf({ db }: World, death: Death) {
  const waiting = readWaitToRespawn(db, death);
  if (waiting) return { name: "dead", online: waiting.online, dueTick: waiting.respawnTick } as const;

  const gravestone = death.gravestoneId === null ? undefined : readGravestone(db, death.gravestoneId);
  if (gravestone) {
    const { gravestoneId, expiresAtTick, pausedAtTick } = gravestone;
    return { name: "gravestone", gravestoneId, dueTick: expiresAtTick, pausedAtTick } as const;
  }

  return { name: "ground", dueTick: lastDespawnOf(db, death) } as const;
}

/** When the last of a death's items on the ground despawns. Null if none lies there. */
function lastDespawnOf(db: World["db"], death: Death): number | null {
  const stacks = readStacks(db, death.groundItemIds);
  return stacks.length === 0 ? null : Math.max(...stacks.map((stack) => stack.despawnTick));
}

export function viewLock(world: World, death: Death) {
  return {
    ...viewDeath(world, death),
    stage: death.lock?.clearedTick === null ? stageOf(world, death) : null,
    /** A wilderness death has its pile while its player is still dead, whatever the stage. */
    pileDespawnTick: lastDespawnOf(world.db, death),
    /** What is still in the lock, in the gravestone or on the ground. */
    atStake: priced(withFate(death, ...STANDING_FATES), death.carried),
  };
}

export function viewGravestone(world: World, gravestone: Gravestone) {
  const { gravestoneId, deathId, test, expiresAtTick, pausedAtTick, spawnedTick } = gravestone;
  return {
    ...{ gravestoneId, deathId, test, expiresAtTick, pausedAtTick, spawnedTick },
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
    place: placeOf(world, { ...tile, layer: parseTileKey(tile.tileKey)?.layer }),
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
    turnsPublic: turnsPublic(stack),
    item: nameItem(world.catalog, stack),
    owner: droppedBy === null ? null : playerOf(world, droppedBy),
    deathIds: deathIdsIn(stack),
  };
}

export function viewNode(world: World, { nodeId, resourceId, position, depletedAtTick, respawnTick }: ResourceNode) {
  const resource = world.catalog.resources.get(resourceId);
  return {
    nodeId,
    depletedAtTick,
    respawnTick,
    name: resource?.name ?? resourceId,
    skill: resource?.skill ?? null,
    levelRequired: resource?.levelRequired ?? null,
    place: placeOf(world, position),
  };
}
