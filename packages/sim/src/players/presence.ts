import type { CommandOf } from "@sexton/protocol";
import { notFound, OK, type Refusal, type Result, refuse } from "@sexton/protocol";
import { endDuel } from "../death/duels.ts";
import { blockRespawnInDuel } from "../death/respawn.ts";
import { scheduleRespawn } from "../death/respawn-timer.ts";
import { tellServer } from "../events/emit.ts";
import { pauseOrResumeGravestones } from "../gravestones/lifetime.ts";
import { playerOrder } from "../world/order.ts";
import { within } from "../world/position.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { refuseIfDots, refuseIfInactive } from "./guards.ts";
import { createPlayer, noteChange, TEST_PLAYER_PREFIX } from "./live-players.ts";
import { cleanName } from "./names.ts";
import { setName } from "./naming.ts";

export function joinPlayer(
  world: World,
  { playerId, name, position }: CommandOf<"player.join">,
): Result<"player.join"> {
  const known = world.players.get(playerId);
  const refusal = known ? undefined : refuseNewPlayerId(playerId);
  if (refusal) return refusal;
  const player =
    known ??
    createPlayer(world, {
      playerId,
      name: cleanName(name ?? playerId),
      test: false,
      position: within(world, world.catalog.rules.respawnPosition),
    });
  if (known && name !== undefined) setName(world, player, name);
  if (position && player.deathId === null) player.position = within(world, position);
  join(world, player);
  return OK;
}

export function refuseNewPlayerId(playerId: string): Refusal | undefined {
  if (!playerId.startsWith(TEST_PLAYER_PREFIX)) return refuseIfDots("playerId", playerId);
  return refuse("invalid_command", `playerId: ids that start with "${TEST_PLAYER_PREFIX}" are kept for test deaths`);
}

export function join(world: World, player: Player): void {
  const reconnected = !player.online;
  player.online = true;
  noteChange(world, player, "players");
  world.journal.joined.add(player);
  tellServer(world, player, { type: "PLAYER_JOINED", playerId: player.playerId, name: player.name });
  if (reconnected) pauseOrResumeGravestones(world, player);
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
  pauseOrResumeGravestones(world, player);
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
  player.position = within(world, position);
  noteChange(world, player, "positions");
  return OK;
}
