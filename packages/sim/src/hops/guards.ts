// The refusals that commands about hops share. Each `refuseIf` returns undefined when there is no objection.
import { type Command, type Refusal, refuse } from "@sexton/protocol";
import type { World } from "../world/world.ts";
import { hopsOf, livingCopyOf } from "./characters.ts";
import type { Character } from "./records.ts";

export function playerAway(playerId: string, toWorld: string): Refusal {
  return refuse("player_away", `${JSON.stringify(playerId)} has left for the world ${JSON.stringify(toWorld)}`);
}

/** For the game's commands. An away player may still be named as a killer, or as the owner of what lies on the ground. */
export function refuseIfAway(world: World, command: Command): Refusal | undefined {
  const check = (playerId: string | undefined) => {
    const awayTo = playerId === undefined ? undefined : world.players.get(playerId)?.travel?.awayTo;
    return playerId !== undefined && awayTo ? playerAway(playerId, awayTo) : undefined;
  };
  switch (command.type) {
    // Each of these has an answer for being sent again.
    case "player.transferOut":
    case "player.import":
      return undefined;
    case "duel.start":
      return command.playerIds.map(check).find(Boolean);
    case "item.exchange":
      return command.moves.map(({ from, to }) => check(from) ?? check(to)).find(Boolean);
    default:
      return "playerId" in command ? check(command.playerId) : undefined;
  }
}

export function refuseIfFenced(world: World): Refusal | undefined {
  if (hopsOf(world).fence === null) return undefined;
  const message = "This world was restored, and may have forgotten hops. Run `sexton fleet check --worlds FILE --mend`";
  return refuse("world_restored", message);
}

export function refuseIfOwnWorld(world: World, field: string, worldId: string): Refusal | undefined {
  if (worldId !== hopsOf(world).worldId) return undefined;
  return refuse("invalid_command", `${field}: ${JSON.stringify(worldId)} is this world`);
}

/** `what` is a transfer or a parcel. */
export function refuseIfWrongWorld(
  world: World,
  what: string,

  named: string,
): Refusal | undefined {
  const { worldId } = hopsOf(world);
  if (named === worldId) return undefined;
  const [meant, here] = [named, worldId].map((id) => JSON.stringify(id));
  return refuse("wrong_world", `This ${what} is for the world ${meant}, and this is ${here}`);
}

export function refuseIfHopChanged(world: World, character: Character, expectedHop: number): Refusal | undefined {
  const highest = hopsOf(world).highest(character);
  if (highest === expectedHop) return undefined;
  return refuse(
    "preview_changed",
    `${JSON.stringify(character.playerId)} is at hop ${highest} here, not ${expectedHop}`,
  );
}

export function refuseIfSpent(world: World, route: Character & { hop: number }): Refusal | undefined {
  const hops = hopsOf(world);
  const [hop, highest] = [route.hop, hops.highest(route)];
  if (hop > highest) return undefined;
  const fate = hops.find(route, hop, "voided")
    ? "was called back"
    : hops.find(route, hop, "arrived")
      ? "has already arrived"
      : `is spent: this world knows of hop ${highest}`;
  return refuse("already_exists", `Hop ${hop} of ${JSON.stringify(route.playerId)} ${fate}`);
}

export function refuseIfLivesHere(world: World, character: Character): Refusal | undefined {
  if (!livingCopyOf(world, character)) return undefined;
  return refuse("player_present", `${JSON.stringify(character.playerId)} still lives in this world`);
}

/** For a character that is about to come in. */
export function refuseIfPresent(world: World, character: Character): Refusal | undefined {
  const { playerId } = character;
  if (world.players.get(playerId)?.online)
    return refuse("player_present", `${JSON.stringify(playerId)} is online here`);
  return refuseIfLivesHere(world, character);
}
