// What the client must know of the rules to keep moves in order without giving each one an id.
import type { Command } from "@sexton/protocol";
import { isWellFormed, MAX_ID_LENGTH } from "@sexton/protocol/plain";

/** The player whom a command moves. A malformed move, which the worker will refuse, moves nobody. */
export function movedPlayerOf(command: Command): string | undefined {
  if (command.type !== "player.move") return undefined;
  const { type: _type, id: _id, playerId, position, ...unknown } = command;
  const { x, y, z, layer, ...unknownAxes } = { ...position };
  const extra = Object.values({ ...unknown, ...unknownAxes }).some((value) => value !== undefined);
  return !extra && [x, y, z].every(Number.isFinite) && (layer === undefined || isId(layer)) ? playerId : undefined;
}

const isId = (value: unknown) =>
  typeof value === "string" && value.length > 0 && value.length <= MAX_ID_LENGTH && isWellFormed(value);

export type Players = (string | undefined)[] | "everyone";

/** The players whose moves must stay ahead of a command, because it may read or change where or how they are. */
export function playersConcernedBy(command: Command): Players {
  switch (command.type) {
    case "player.join":
    case "player.leave":
    case "player.move":
    case "player.respawn":
    case "player.import":
    case "player.transferOut":
    case "item.grant":
    case "item.arrange":
    case "item.update":
    case "item.consume":
    case "item.equip":
    case "item.unequip":
    case "item.drop":
    case "item.pickup":
    case "delivery.claim":
    case "gravestone.open":
    case "gravestone.loot":
    case "resource.gather":
      return [command.playerId];
    case "player.kill":
      return [command.playerId, command.killerId];
    case "mob.kill":
      return [command.killerId];
    case "ground.spawn":
      return [command.ownerId];
    case "ground.remove":
    case "resource.place":
    case "resource.remove":
      return [];
    // A malformed list is for the worker to refuse, so it must not throw here.
    case "duel.start":
      return [command.playerIds].flat();
    case "item.exchange":
      return [command.moves].flat().flatMap((move) => [move?.from, move?.to]);
    // The rest reach players whom they don't name, as the end of a duel does the opponent.
    default:
      return "everyone";
  }
}
