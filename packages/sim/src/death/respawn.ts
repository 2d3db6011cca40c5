import type { CommandOf, Position } from "@sexton/protocol";
import { notFound, OK, type Refusal, type Result, refuse } from "@sexton/protocol";
import { audit } from "../audit/audit.ts";
import { tellAll } from "../events/emit.ts";
import { raiseGravestone } from "../gravestones/lifetime.ts";
import { deliveryOf } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import { totalItems } from "../ledger/parcels.ts";
import { fireDue } from "../ledger/transaction.ts";
import { refuseIfChanged, refuseIfOffline } from "../players/guards.ts";
import { noteChange } from "../players/live-players.ts";
import { moveWhatFits } from "../players/room.ts";
import { assert, mustGet } from "../world/assert.ts";
import { within } from "../world/position.ts";
import type { Death, DeathLock, Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { cancelRespawn } from "./respawn-timer.ts";

export function requestRespawn(world: World, command: CommandOf<"player.respawn">): Result<"player.respawn"> {
  const player = world.players.get(command.playerId);
  if (!player) return notFound("player", command.playerId);
  return refuseIfOffline(player) ?? respawnNow(world, player, command.position);
}

/** Unlike the game, staff can respawn a player who is offline. */
export function forceRespawn(
  world: World,
  { playerId, deathId }: CommandOf<"staff.forceRespawn">,
): Result<"staff.forceRespawn"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  return refuseIfChanged(deathId, player.deathId, "The player has died again since") ?? respawnNow(world, player);
}

function respawnNow(world: World, player: Player, position?: Position): Result<"player.respawn"> {
  if (player.deathId === null) return refuse("player_alive", "The player is alive");
  if (player.duelOpponentId !== null) return blockRespawnInDuel(world, player);
  respawn(world, player, position);
  return OK;
}

export function blockRespawnInDuel(world: World, { playerId, deathId }: Player): Refusal {
  audit(world, {
    action: "RESPAWN_BLOCKED_IN_DUEL",
    success: false,
    failureReason: "in_duel",
    playerId,
    deathId: deathId ?? undefined,
  });
  return refuse("in_duel", "The player is in a duel, and respawns when it ends");
}

export function respawnDuePlayers(world: World): void {
  fireDue(world, world.timers.playerRespawns, (player) => respawn(world, player));
}

export function respawnStalePlayers(world: World): void {
  fireDue(world, world.timers.staleLocks, (player) => {
    const { playerId, deathId } = respawn(world, player);
    audit(world, { action: "DEATH_LOCK_STALE", success: true, playerId, deathId });
  });
}

export function respawn(world: World, player: Player, position?: Position): Death {
  assert(player.deathId !== null && player.duelOpponentId === null, "only the dead respawn, and never during a duel");
  const death = mustGet(world.deaths, player.deathId);
  const { playerId, deathId } = death;
  const { respawnPosition, respawnTown } = world.catalog.rules;

  cancelRespawn(world, player);
  player.deathId = null;
  player.position = within(world, position ?? respawnPosition);
  noteChange(world, player, "players");
  death.respawnedTick = world.tick;
  world.journal.changed.deaths.add(death);

  tellAll(world, death, { type: "PLAYER_SET_DEAD", playerId, isDead: false, deathId });
  tellAll(world, death, {
    type: "PLAYER_RESPAWNED",
    playerId,
    spawnPosition: player.position,
    townName: respawnTown,
    deathLocation: death.position,
    deathId,
  });
  if (death.lock) emptyLock(world, player, death, death.lock);
  return death;
}

function emptyLock(world: World, player: Player, death: Death, lock: DeathLock): void {
  const kept = { kind: "kept", death } as const;
  moveWhatFits(world, kept, lock.heldKept, player, "respawn");
  for (const item of totalItems(lock.heldKept)) move(world, kept, deliveryOf(player), item, "respawn");

  const rest = totalItems(lock.held);
  if (rest.length === 0) return;
  if (player.online) raiseGravestone(world, death, rest);
  // An offline player's gravestone would run out before they knew of it.
  else for (const item of rest) move(world, { kind: "lock", death }, deliveryOf(player), item, "offline respawn");
}
