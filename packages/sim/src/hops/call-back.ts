// Calling a transfer back: its destination voids it for ever, and only then does its source take the character back.
import type { CommandOf, Result } from "@sexton/protocol";
import { OK, refuse } from "@sexton/protocol";
import { refuseNewPlayerId } from "../players/presence.ts";
import type { World } from "../world/world.ts";
import { keptCargo } from "./cargo.ts";
import { hopsOf, recordHop } from "./characters.ts";
import {
  refuseIfFenced,
  refuseIfHopChanged,
  refuseIfLivesHere,
  refuseIfOwnWorld,
  refuseIfPresent,
  refuseIfSpent,
} from "./guards.ts";
import { moveIn } from "./loading.ts";
import { announceArrival, keptTransfer, makeWayFor, playerToMark } from "./transfers.ts";

export function voidHop(world: World, command: CommandOf<"staff.voidHop">): Result<"staff.voidHop"> {
  const hops = hopsOf(world);
  if (hops.find(command, command.hop, "voided")) return OK;
  const refusal =
    refuseNewPlayerId(command.playerId) ??
    refuseIfOwnWorld(world, "fromWorld", command.fromWorld) ??
    refuseIfSpent(world, command) ??
    // A restored world can't vouch that the hop never arrived.
    refuseIfFenced(world) ??
    refuseIfLivesHere(world, command);
  if (refusal) return refusal;
  recordHop(world, "voided", { ...command, toWorld: hops.worldId }, playerToMark(world, command));
  return OK;
}

/** It counts as a hop of its own, so that the character is still in the destination of the highest. */
export function takeBackHop(world: World, command: CommandOf<"staff.takeBackHop">): Result<"staff.takeBackHop"> {
  const { playerId, home, hop } = command;
  const hops = hopsOf(world);
  if (hops.find(command, hop + 1, "taken_back")) return { ok: true, playerId, hop: hop + 1 };
  const changed = refuseIfHopChanged(world, command, hop);
  if (changed) return changed;
  const left = hops.last(command);
  if (left?.kind !== "left")
    return refuse("not_found", `Hop ${hop} of ${JSON.stringify(playerId)} didn't leave from here`);
  const present = refuseIfPresent(world, command);
  if (present) return present;

  const transfer = keptTransfer(left);
  const player = makeWayFor(world, transfer);
  const route = { playerId, home, hop: hop + 1, fromWorld: left.toWorld, toWorld: hops.worldId };
  moveIn(world, player, keptCargo(transfer.cargo), "hop", "hop taken back");
  recordHop(world, "taken_back", route, player);
  return announceArrival(world, player, route);
}
