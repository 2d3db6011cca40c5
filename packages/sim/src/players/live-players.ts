import { armRespawn } from "../death/respawn-timer.ts";
import { emptyHoldings, settleHolding } from "../ledger/holdings.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";

/** Test players' ids start with this, and no real player's may. */
export const TEST_PLAYER_PREFIX = "sexton-test-";

export function addPlayer(world: World, player: Player): void {
  world.players.set(player.playerId, player);
  // Holdings that were stored before there were slots are numbered in their list's order.
  settleHolding(player.holdings, "inventory");
  armRespawn(world, player);
  if (player.holdings.delivery.length > 0) world.deliveriesToTry.add(player);
}

/** A new player, offline and with nothing. */
export function createPlayer(world: World, identity: Pick<Player, "playerId" | "name" | "test" | "position">): Player {
  const player: Player = {
    playerId: identity.playerId,
    name: identity.name,
    test: identity.test,
    online: false,
    position: identity.position,
    deathId: null,
    respawnTick: null,
    lastDeathTick: null,
    duelOpponentId: null,
    holdings: emptyHoldings(),
  };
  addPlayer(world, player);
  noteChange(world, player, "players");
  return player;
}

export function isLivePlayer(world: World, player: Player): boolean {
  return player.online || player.duelOpponentId !== null || world.deathsByPlayer.has(player.playerId);
}

/** Every change to a player goes through here, since any change might let a waiting delivery through. */
export function noteChange(world: World, player: Player, what: "players" | "positions" | "holdings"): void {
  world.journal.changed[what].add(player);
  if (player.holdings.delivery.length > 0) world.deliveriesToTry.add(player);
}
