// Between a character's records and the player who stands for it.
import { noteChange } from "../players/live-players.ts";
import { assert } from "../world/assert.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { type Character, type HopKind, type HopRecord, type Route, whereAfter } from "./records.ts";
import type { TickHops } from "./tick-hops.ts";

export function hopsOf({ hops }: World): TickHops {
  assert(hops, "a tick with a command about hops has recalled them");
  return hops;
}

/** The player who stands for this character, here or away. */
export function playerOf(world: World, { playerId, home }: Character): Player | undefined {
  const player = world.players.get(playerId);
  return player && hopsOf(world).homeOf(player) === home ? player : undefined;
}

export function livingCopyOf(world: World, character: Character): Player | undefined {
  const player = playerOf(world, character);
  return player?.travel?.awayTo ? undefined : player;
}

type Kept = Partial<Pick<HopRecord, "digest" | "name" | "cargo">>;

/** Call once the items have moved. `player` is the one who stands for the character from now on, if any does. */
export function recordHop(
  world: World,
  kind: HopKind,
  route: Route,
  player: Player | undefined,
  kept: Kept = {},
): void {
  const hops = hopsOf(world);
  const { playerId, home, hop, fromWorld, toWorld } = route;
  const { digest = null, name = null, cargo = null } = kept;
  const transaction = world.transaction.id ?? null;
  const ofPlayer = player !== undefined;
  const record = { playerId, home, hop, fromWorld, toWorld, kind, ofPlayer, transaction, digest, name, cargo };
  hops.add(record);
  world.journal.hops.push(record);
  if (!player) return;
  const where = whereAfter(record);
  player.travel = { home, hop, awayTo: where === hops.worldId ? null : where };
  noteChange(world, player, "players");
}
