// Memory holds live things only. The rest is loaded by whoever runs the world, for the one tick that needs it.
import type { Input } from "../commands/admit.ts";
import { addDeath, isLiveDeath, removeDeath } from "../death/live-deaths.ts";
import { addPlayer, isLivePlayer } from "../players/live-players.ts";
import { leave } from "../players/presence.ts";
import { mustGet } from "./assert.ts";
import type { Death, Player } from "./records.ts";
import type { World } from "./world.ts";

/** Stored records that a tick's commands name and that the world has let go of. */
export interface Recalled {
  players: Player[];
  deaths: Death[];
}

export interface Archive {
  player(playerId: string): Player | undefined;
  death(deathId: string): Death | undefined;
}

/** Fetches from `archive` what `inputs` need and the world doesn't hold. */
export function recallFor(world: World, inputs: readonly Input[], archive: Archive): Recalled {
  const players = new Map<string, Player | undefined>();
  const deaths = new Map<string, Death | undefined>();
  const needPlayer = (id: string | undefined) => {
    if (id !== undefined && !world.players.has(id) && !players.has(id)) players.set(id, archive.player(id));
  };
  const needDeath = (id: string | undefined) => {
    if (id === undefined || world.deaths.has(id) || deaths.has(id)) return;
    deaths.set(id, archive.death(id));
    needPlayer(deaths.get(id)?.playerId);
  };

  for (const input of inputs) {
    if (input.type === "player.move") needPlayer(input.playerId);
    else if (input.type === "rejected") needDeath(input.attempt?.deathId);
    else {
      if ("playerId" in input) needPlayer(input.playerId);
      if ("killerId" in input) needPlayer(input.killerId);
      if ("ownerId" in input) needPlayer(input.ownerId);
      if ("playerIds" in input) input.playerIds.forEach(needPlayer);
      if ("moves" in input) input.moves.flatMap(({ from, to }) => [from, to]).forEach(needPlayer);
      if ("deathId" in input) needDeath(input.deathId);
    }
  }
  const found = <T>(records: Map<string, T | undefined>) =>
    [...records.values()].filter((record) => record !== undefined);
  return { players: found(players), deaths: found(deaths) };
}

/** Takes copies, so that the input stays as it was for the command log. */
export function remember(world: World, { players, deaths }: Recalled): void {
  for (const player of players) addPlayer(world, structuredClone(player));
  for (const death of deaths) addDeath(world, structuredClone(death));
}

/** Lets go of the deaths that are settled and the players who are no longer involved in anything. */
export function forget(world: World, recalled: Recalled): void {
  const { changed } = world.journal;
  for (const { deathId } of recalled.deaths) removeDeath(world, mustGet(world.deaths, deathId));
  for (const death of changed.deaths) {
    if (isLiveDeath(death)) continue;
    removeDeath(world, death);
    const player = mustGet(world.players, death.playerId);
    if (player.test && !world.deathsByPlayer.has(player.playerId)) leave(world, player);
    changed.players.add(player);
  }
  for (const player of changed.players) forgetUnlessLive(world, player);
  for (const { playerId } of recalled.players) forgetUnlessLive(world, world.players.get(playerId));
}

function forgetUnlessLive(world: World, player: Player | undefined): void {
  if (player && !isLivePlayer(world, player)) world.players.delete(player.playerId);
}
