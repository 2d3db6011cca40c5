// Memory holds live things only. The rest is loaded by whoever runs the world, for the one tick that needs it.
import type { ItemStack } from "@sexton/protocol";
import type { Input } from "../commands/validate.ts";
import { wasTakenBy } from "../death/fates.ts";
import { addDeath, isLiveDeath, removeDeath } from "../death/live-deaths.ts";
import { addressOf } from "../hops/address.ts";
import { type HopArchive, recallHops } from "../hops/recall.ts";
import type { RecalledHops } from "../hops/records.ts";
import { TickHops } from "../hops/tick-hops.ts";
import { itemKey } from "../ledger/parcels.ts";
import { addPlayer, isLivePlayer } from "../players/live-players.ts";
import { leave } from "../players/presence.ts";
import { mustGet } from "./assert.ts";
import type { Death, Fate, Player } from "./records.ts";
import type { World } from "./world.ts";

/** Stored records that a tick's commands name and that the world has let go of. */
export interface Recalled {
  players: Player[];
  deaths: Death[];
  hops?: RecalledHops;
}

export interface Archive {
  player(playerId: string): Player | undefined;
  death(deathId: string): Death | undefined;
  /** A player's deaths, or at least those of which units are `taken`. A confiscation for that player settles them. */
  robberiesOf?(playerId: string): Iterable<Death>;
  /** Needed only for commands about hops. */
  hops?: HopArchive;
}

export function playersNamedBy(input: Input): (string | undefined)[] {
  // By far the most common.
  if (input.type === "player.move") return [input.playerId];
  return [
    "playerId" in input ? input.playerId : addressOf(input)?.playerId,
    "killerId" in input ? input.killerId : undefined,
    "ownerId" in input ? input.ownerId : undefined,
    "toPlayerId" in input ? input.toPlayerId : undefined,
    ...("playerIds" in input ? input.playerIds : []),
    ...("moves" in input ? input.moves.flatMap(({ from, to }) => [from, to]) : []),
  ];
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
  // Those of minted copies too, since a reclaim earlier in the tick leaves the originals taken again.
  const needTakers = (deathId: string) => {
    const death = world.deaths.get(deathId) ?? deaths.get(deathId);
    for (const { by, mintedFor } of death?.fates ?? []) needPlayer(by ?? mintedFor);
  };
  const needRobberies = (victimId: string, holderId: string, items: readonly ItemStack[]) => {
    const keys = new Set(items.map(itemKey));
    const isOwed = (fate: Fate) => wasTakenBy(fate, holderId) && keys.has(itemKey(fate));
    for (const death of archive.robberiesOf?.(victimId) ?? []) if (death.fates.some(isOwed)) needDeath(death.deathId);
  };

  for (const input of inputs) {
    playersNamedBy(input).forEach(needPlayer);
    if (input.type === "rejected") needDeath(input.attempt?.deathId);
    else if (input.type !== "player.move" && "deathId" in input) needDeath(input.deathId);
    if (input.type === "staff.restore" && input.fromTaker) needTakers(input.deathId);
    if (input.type === "staff.confiscate" && input.toPlayerId !== undefined) {
      needRobberies(input.toPlayerId, input.playerId, input.items);
    }
  }
  const found = <T>(records: Map<string, T | undefined>) =>
    [...records.values()].filter((record) => record !== undefined);
  const hops = archive.hops && recallHops(inputs, archive.hops);
  return { players: found(players), deaths: found(deaths), ...(hops && { hops }) };
}

/** Takes copies, so that the input stays as it was for the command log. */
export function remember(world: World, { players, deaths, hops }: Recalled): void {
  world.hops = hops && new TickHops(hops);
  for (const player of players) addPlayer(world, structuredClone(player));
  for (const death of deaths) addDeath(world, structuredClone(death));
}

/** Lets go of the deaths that are settled and the players who are no longer involved in anything. */
export function forget(world: World, recalled: Recalled): void {
  const { changed } = world.journal;
  world.hops = undefined;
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
