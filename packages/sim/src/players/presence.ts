import { notFound, OK, type Result, refuse } from "../commands/results.ts";
import type { CommandOf } from "../commands/schemas.ts";
import { endDuel } from "../death/duels.ts";
import { blockRespawnInDuel } from "../death/respawn.ts";
import { scheduleRespawn } from "../death/respawn-timer.ts";
import { tellServer } from "../events/emit.ts";
import { playerOrder } from "../world/order.ts";
import { clampPosition } from "../world/position.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { refuseIfInactive } from "./guards.ts";
import { createPlayer, noteChange, TEST_PLAYER_PREFIX } from "./live-players.ts";
import { cleanName } from "./names.ts";

export function joinPlayer(
  world: World,
  { playerId, name, position }: CommandOf<"player.join">,
): Result<"player.join"> {
  const known = world.players.get(playerId);
  if (!known && playerId.startsWith(TEST_PLAYER_PREFIX)) {
    return refuse("invalid_command", `playerId: ids that start with "${TEST_PLAYER_PREFIX}" are kept for test deaths`);
  }
  const player =
    known ??
    createPlayer(world, {
      playerId,
      name: cleanName(playerId),
      test: false,
      position: clampPosition(world.catalog.rules.respawnPosition),
    });
  if (name !== undefined) player.name = cleanName(name);
  if (position && player.deathId === null) player.position = clampPosition(position);
  join(world, player);
  return OK;
}

export function join(world: World, player: Player): void {
  const reconnected = !player.online;
  player.online = true;
  noteChange(world, player, "players");
  world.journal.joined.add(player);
  tellServer(world, player, { type: "PLAYER_JOINED", playerId: player.playerId, name: player.name });
  if (!reconnected || player.deathId === null) return;
  if (player.duelOpponentId !== null) blockRespawnInDuel(world, player);
  scheduleRespawn(world, player, world.catalog.rules.reconnectRespawnDelayTicks);
}

export function leavePlayer(world: World, { playerId }: CommandOf<"player.leave">): Result<"player.leave"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  leave(world, player);
  return OK;
}

export function leave(world: World, player: Player): void {
  if (!player.online) return;
  player.online = false;
  noteChange(world, player, "players");
  scheduleRespawn(world, player, 0);
  tellServer(world, player, { type: "PLAYER_LEFT", playerId: player.playerId });
}

export function disconnectAll(world: World): Result<"world.disconnectAll"> {
  const players = [...world.players.values()].sort(playerOrder);
  for (const player of players) leave(world, player);
  for (const player of players) endDuel(world, player);
  return OK;
}

export function movePlayer(world: World, { playerId, position }: CommandOf<"player.move">): Result<"player.move"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const inactive = refuseIfInactive(player);
  if (inactive) return inactive;
  player.position = clampPosition(position);
  noteChange(world, player, "positions");
  return OK;
}
