import type { CommandOf } from "@sexton/protocol";
import { notFound, OK, type Result, refuse } from "@sexton/protocol";
import { tellServer } from "../events/emit.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { noteChange } from "./live-players.ts";
import { cleanName, ERASED_NAME } from "./names.ts";

export function renamePlayer(world: World, { playerId, name }: CommandOf<"player.rename">): Result<"player.rename"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  setName(world, player, name);
  tellServer(world, player, { type: "PLAYER_RENAMED", playerId, name: player.name });
  return OK;
}

export function setName(world: World, player: Player, raw: string): void {
  const { playerId, name: formerName } = player;
  player.name = cleanName(raw);
  if (player.name === formerName) return;
  noteChange(world, player, "players");
  if (formerName !== ERASED_NAME) world.journal.formerNames.push({ playerId, name: formerName });
}

/** Removes the player's names from what is in memory. Storage does the same to the rest, in the tick's commit. */
export function erasePlayer(world: World, { playerId }: CommandOf<"staff.erasePlayer">): Result<"staff.erasePlayer"> {
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  if (player.online) return refuse("player_online", `${JSON.stringify(playerId)} is online`);

  const { journal } = world;
  player.name = ERASED_NAME;
  player.erasedAtTick = world.tick;
  noteChange(world, player, "players");
  journal.erased.add(playerId);
  journal.formerNames = journal.formerNames.filter((former) => former.playerId !== playerId);
  world.hops?.eraseName(playerId);
  for (const death of world.deaths.values()) {
    if (death.killerId !== playerId) continue;
    death.killedBy = ERASED_NAME;
    journal.changed.deaths.add(death);
  }
  tellServer(world, player, { type: "PLAYER_ERASED", playerId });
  return OK;
}
