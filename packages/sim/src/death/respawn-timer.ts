import { mustGet } from "../world/assert.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";

/** Sets a dead player's one timer to suit their state. Online, they respawn `delayTicks` from now. */
export function scheduleRespawn(world: World, player: Player, delayTicks: number): void {
  cancelRespawn(world, player);
  if (player.deathId === null || player.duelOpponentId !== null) return;
  const death = mustGet(world.deaths, player.deathId);
  if (player.online) player.respawnTick = world.tick + delayTicks;
  else if (death.lock) player.respawnTick = Math.max(world.tick, death.tick + world.catalog.rules.staleLockTicks);
  armRespawn(world, player);
}

export function armRespawn({ timers }: World, player: Player): void {
  (player.online ? timers.playerRespawns : timers.staleLocks).add(player.respawnTick, player);
}

export function cancelRespawn({ timers }: World, player: Player): void {
  timers.playerRespawns.cancel(player.respawnTick, player);
  timers.staleLocks.cancel(player.respawnTick, player);
  player.respawnTick = null;
}
