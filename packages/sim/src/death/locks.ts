import { tellServer } from "../events/emit.ts";
import { toItems } from "../ledger/parcels.ts";
import { deathOrder } from "../world/order.ts";
import type { Death } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { STANDING_FATES } from "./fates.ts";
import { hasOpenLock } from "./live-deaths.ts";

/** A lock has work to do until the player has respawned and none of the death's items stand anywhere. */
export function lockIsNeeded(death: Death): boolean {
  return death.respawnedTick === null || death.fates.some(({ fate }) => STANDING_FATES.includes(fate));
}

export function clearLock(world: World, death: Death): void {
  if (death.lock?.clearedTick !== null) return;
  death.lock.clearedTick = world.tick;
  delete death.lock.worn;
  world.journal.changed.deaths.add(death);
  tellServer(world, death, { type: "DEATH_LOCK_CLEARED", playerId: death.playerId, deathId: death.deathId });
}

export function clearFinishedLocks(world: World): void {
  for (const death of world.journal.changed.deaths) if (!lockIsNeeded(death)) clearLock(world, death);
}

/** Tells the game of each open lock after a restart. Nothing is created again. */
export function announceOpenLocks(world: World): void {
  for (const death of [...world.deaths.values()].filter(hasOpenLock).sort(deathOrder)) {
    const { playerId, deathId, position, killedBy, zoneType } = death;
    const items = toItems(death.lock?.items ?? []);
    tellServer(world, death, { type: "DEATH_RECOVERED", playerId, deathId, position, items, killedBy, zoneType });
  }
}
