// What the fleet check does to a world after a restore.
import type { CommandOf, ItemStack, Result } from "@sexton/protocol";
import { isRefusal, notFound, OK, refuse } from "@sexton/protocol";
import { tellServer } from "../events/emit.ts";
import { sink } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import { toItem, totalItems } from "../ledger/parcels.ts";
import { endTransaction } from "../ledger/transaction.ts";
import { leave, refuseNewPlayerId } from "../players/presence.ts";
import { takeStanding } from "../staff/restore.ts";
import { deathOrder } from "../world/order.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { entriesIn, itemsIn, keptCargo, packCargo, placesOf } from "./cargo.ts";
import { hopsOf, livingCopyOf, recordHop } from "./characters.ts";
import { refuseIfHopChanged, refuseIfLivesHere, refuseIfOwnWorld, refuseIfPresent, refuseIfSpent } from "./guards.ts";
import { moveIn, moveOut } from "./loading.ts";
import { type Character, ENDING_KINDS, type HopKind } from "./records.ts";
import {
  announceArrival,
  arrive,
  bringToRest,
  hasArrived,
  makeWayFor,
  openTransfer,
  playerToMark,
} from "./transfers.ts";

const RETIRED = "retired copy";

export function finishHop(world: World, command: CommandOf<"staff.finishHop">): Result<"staff.finishHop"> {
  const transfer = openTransfer(world, command.transfer);
  if (isRefusal(transfer)) return transfer;
  if (hasArrived(world, transfer)) return { ok: true, playerId: transfer.playerId, hop: transfer.hop };
  return (
    refuseIfHopChanged(world, transfer, command.expectedHop) ??
    refuseIfSpent(world, transfer) ??
    refuseIfPresent(world, transfer) ??
    arrive(world, transfer)
  );
}

function isRepeat(world: World, kind: HopKind, command: Character & { hop: number; toWorld: string }): boolean {
  const last = hopsOf(world).last(command);
  return last?.kind === kind && last.hop === command.hop && last.toWorld === command.toWorld;
}

const noCopy = ({ playerId, home }: Character) =>
  refuse("not_found", `No copy of ${JSON.stringify(playerId)} from ${JSON.stringify(home)} lives in this world`);

export function retireCopy(world: World, command: CommandOf<"staff.retireCopy">): Result<"staff.retireCopy"> {
  const { playerId, hop, expectedHop, toWorld } = command;
  if (hop < expectedHop) return refuse("invalid_command", "hop: must be at least expectedHop");
  if (isRepeat(world, "retired", command)) return { ok: true, items: [] };
  const refusal =
    refuseNewPlayerId(playerId) ??
    refuseIfOwnWorld(world, "toWorld", toWorld) ??
    refuseIfHopChanged(world, command, expectedHop);
  if (refusal) return refusal;
  const player = livingCopyOf(world, command);
  if (!player) return noCopy(command);

  leave(world, player);
  const standing = destroyStanding(world, player);
  bringToRest(world, player);
  const held = placesOf(player.holdings);
  moveOut(world, player, held, sink("retired"), RETIRED);
  const cargo = packCargo(world, held, standing);
  const route = { ...command, fromWorld: hopsOf(world).worldId };
  recordHop(world, "retired", route, player, { cargo });
  tellServer(world, player, { type: "PLAYER_RETIRED", playerId, toWorld, hop });
  return { ok: true, items: itemsIn(cargo) };
}

/**
 * The character may have looted these very gravestones and piles in the time that the world forgot, and left with the
 * items. Their fate is `destroyed`, so staff can still restore any that it didn't.
 */
function destroyStanding(world: World, { playerId }: Player): ItemStack[] {
  const destroyed: ItemStack[] = [];
  for (const death of [...(world.deathsByPlayer.get(playerId) ?? [])].sort(deathOrder)) {
    takeStanding(world, death, (from, item) => {
      move(world, from, sink("retired"), item, RETIRED, death.deathId);
      destroyed.push(toItem(item));
      return item.quantity;
    });
  }
  endTransaction(world);
  return destroyed;
}

/**
 * For when both ends of a hop have forgotten it, one after the other. What stood of a retired copy's deaths stays
 * destroyed, since those deaths can be restored.
 */
export function reviveCopy(world: World, command: CommandOf<"staff.reviveCopy">): Result<"staff.reviveCopy"> {
  const { playerId, hop, expectedHop } = command;
  const hops = hopsOf(world);
  if (hop <= expectedHop) return refuse("invalid_command", "hop: must be above expectedHop");
  if (hops.find(command, hop, "revived")) return { ok: true, items: [] };
  if (!hops.last(command)) return notFound("character who has hopped with the id", playerId);
  const refusal = refuseIfHopChanged(world, command, expectedHop) ?? refuseIfPresent(world, command);
  if (refusal) return refusal;

  const kept = hops.last(command, ENDING_KINDS);
  const cargo = kept?.cargo ? keptCargo(kept.cargo) : { places: [], definitions: [] };
  const player = makeWayFor(world, { playerId, name: world.players.get(playerId)?.name ?? playerId });
  const route = { ...command, fromWorld: hops.worldId, toWorld: hops.worldId };
  moveIn(world, player, cargo, "hop", "revived copy");
  recordHop(world, "revived", route, player);
  announceArrival(world, player, route);
  return { ok: true, items: totalItems(entriesIn(cargo.places)) };
}

export function learnHop(world: World, command: CommandOf<"staff.learnHop">): Result<"staff.learnHop"> {
  const { playerId, hop, expectedHop, toWorld } = command;
  const { worldId } = hopsOf(world);
  if (hop <= expectedHop) return refuse("invalid_command", "hop: must be above expectedHop");
  if (isRepeat(world, "learned", command)) return OK;
  const refusal = refuseNewPlayerId(playerId) ?? refuseIfHopChanged(world, command, expectedHop);
  if (refusal) return refusal;
  if (toWorld === worldId && !livingCopyOf(world, command)) return noCopy(command);
  const present = toWorld === worldId ? undefined : refuseIfLivesHere(world, command);
  if (present) return present;

  recordHop(world, "learned", { ...command, fromWorld: worldId }, playerToMark(world, command));
  return OK;
}

export function liftFence(world: World, { restoreId }: CommandOf<"staff.liftFence">): Result<"staff.liftFence"> {
  const hops = hopsOf(world);
  if (hops.fence === null) return OK;
  if (hops.fence !== restoreId) return refuse("preview_changed", "The world has been restored again since");
  hops.fence = null;
  world.journal.liftedFence = restoreId;
  return OK;
}
