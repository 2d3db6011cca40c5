import type { CommandOf, Position } from "@sexton/protocol";
import { notFound, OK, type Result, refuse } from "@sexton/protocol";
import { tellServer } from "../events/emit.ts";
import { refuseIfChanged, refuseIfDead, refuseIfMixed } from "../players/guards.ts";
import { noteChange } from "../players/live-players.ts";
import { mustGet } from "../world/assert.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { respawn } from "./respawn.ts";

export function startDuel(world: World, { playerIds }: CommandOf<"duel.start">): Result<"duel.start"> {
  const [one, other] = [world.players.get(playerIds[0]), world.players.get(playerIds[1])];
  if (!one) return notFound("player", playerIds[0]);
  if (!other) return notFound("player", playerIds[1]);
  const refusal = refuseIfDead(one) ?? refuseIfDead(other) ?? refuseIfMixed(one, other);
  if (refusal) return refusal;
  const busy = [one, other].find((player) => player.duelOpponentId !== null);
  if (busy) return refuse("in_duel", `${JSON.stringify(busy.playerId)} is already in a duel`);

  one.duelOpponentId = other.playerId;
  other.duelOpponentId = one.playerId;
  noteChange(world, one, "players");
  noteChange(world, other, "players");
  tellServer(world, one, { type: "DUEL_STARTED", playerIds });
  return OK;
}

export function requestDuelEnd(
  world: World,
  { playerId, position, opponentId }: { playerId: string; position?: Position; opponentId?: string },
): Result<"duel.end"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  if (player.duelOpponentId === null) return refuse("not_found", `${JSON.stringify(playerId)} is not in a duel`);
  const changed = refuseIfChanged(opponentId, player.duelOpponentId, "The player is in another duel now");
  if (changed) return changed;
  endDuel(world, player, position);
  return OK;
}

/** Respawns whoever died in the duel, online or not. */
export function endDuel(world: World, player: Player, position?: Position): void {
  if (player.duelOpponentId === null) return;
  const duellists = [...new Set([player, mustGet(world.players, player.duelOpponentId)])];
  tellServer(world, player, { type: "DUEL_ENDED", playerIds: duellists.map(({ playerId }) => playerId) });
  for (const duellist of duellists) {
    duellist.duelOpponentId = null;
    noteChange(world, duellist, "players");
    if (duellist.deathId !== null) respawn(world, duellist, position);
  }
}
