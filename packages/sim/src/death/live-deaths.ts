import { deathOrder } from "../world/order.ts";
import type { Death, Player } from "../world/records.ts";
import type { World } from "../world/world.ts";

export function addDeath(world: World, death: Death): void {
  world.deaths.set(death.deathId, death);
  world.deathsByPlayer.set(death.playerId, (world.deathsByPlayer.get(death.playerId) ?? new Set<Death>()).add(death));
}

export function removeDeath(world: World, death: Death): void {
  world.deaths.delete(death.deathId);
  const ofPlayer = world.deathsByPlayer.get(death.playerId);
  if (ofPlayer?.delete(death) && ofPlayer.size === 0) world.deathsByPlayer.delete(death.playerId);
}

export function hasOpenLock({ lock }: Death): boolean {
  return lock?.clearedTick === null;
}

/** A death is settled once it isn't live. Its items can outlast a lock that staff cleared. */
export function isLiveDeath(death: Death): boolean {
  return death.respawnedTick === null || hasOpenLock(death) || death.groundItemIds.length > 0;
}

export function openLocksOf(world: World, { playerId }: Player): string[] {
  const deaths = [...(world.deathsByPlayer.get(playerId) ?? [])];
  return deaths
    .filter(hasOpenLock)
    .sort(deathOrder)
    .map((death) => death.deathId);
}
