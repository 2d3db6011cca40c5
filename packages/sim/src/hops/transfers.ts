// A character leaves, and arrives.
import type { CommandOf, Refusal, Result } from "@sexton/protocol";
import { isRefusal, MAX_TRANSFER_LENGTH, notFound, refuse } from "@sexton/protocol";
import { endDuel } from "../death/duels.ts";
import { respawn } from "../death/respawn.ts";
import { tellServer } from "../events/emit.ts";
import { deliveryOf, sink } from "../ledger/accounts.ts";
import { endTransaction } from "../ledger/transaction.ts";
import { refuseIfDead } from "../players/guards.ts";
import { createPlayer } from "../players/live-players.ts";
import { cleanName } from "../players/names.ts";
import { setName } from "../players/naming.ts";
import { refuseNewPlayerId } from "../players/presence.ts";
import { assert } from "../world/assert.ts";
import { within } from "../world/position.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { type Cargo, checkCargo, packCargo, placesOf } from "./cargo.ts";
import { hopsOf, playerOf, recordHop } from "./characters.ts";
import {
  playerAway,
  refuseIfFenced,
  refuseIfOwnWorld,
  refuseIfPresent,
  refuseIfSpent,
  refuseIfWrongWorld,
} from "./guards.ts";
import { moveIn, moveOut } from "./loading.ts";
import type { Character, HopRecord, Route } from "./records.ts";
import { digestOf, sealTransfer, TRANSFER, type Transfer, unseal } from "./seal.ts";

export function transferOut(world: World, command: CommandOf<"player.transferOut">): Result<"player.transferOut"> {
  const { playerId, toWorld } = command;
  const hops = hopsOf(world);
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  const fenced = refuseIfFenced(world);
  if (fenced) return fenced;

  const character = { playerId, home: hops.homeOf(player) };
  if (player.travel?.awayTo) {
    const last = hops.last(character);
    if (last?.kind !== "left" || last.toWorld !== toWorld) return playerAway(playerId, player.travel.awayTo);
    return { ok: true, transfer: sealTransfer(keptTransfer(last)) };
  }
  const refusal = refuseIfOwnWorld(world, "toWorld", toWorld) ?? refuseIfBusy(player);
  if (refusal) return refusal;

  const places = placesOf(player.holdings);
  const route = { ...character, hop: hops.highest(character) + 1, fromWorld: hops.worldId, toWorld };
  const leaving = { ...route, name: player.name, cargo: packCargo(world, places) };
  const transfer = sealIfItFits(leaving.cargo, () => sealTransfer(leaving));
  if (typeof transfer !== "string") return transfer;

  moveOut(world, player, places, sink("hop"), "hop");
  recordHop(world, "left", route, player, { ...leaving, digest: digestOf(leaving) });
  tellServer(world, player, { type: "PLAYER_TRANSFERRED_OUT", playerId, toWorld, hop: route.hop });
  return { ok: true, transfer };
}

function refuseIfBusy(player: Player): Refusal | undefined {
  const id = JSON.stringify(player.playerId);
  if (player.test) return refuse("protected", "A test player stays in its world");
  if (player.online) return refuse("player_online", `${id} is online`);
  return refuseIfDead(player) ?? (player.duelOpponentId === null ? undefined : refuse("in_duel", `${id} is in a duel`));
}

/** Nothing leaves that the other end would refuse, since it would then be in neither world. */
export function sealIfItFits(cargo: string, seal: () => string): string | Refusal {
  const sealed = cargo.length > MAX_TRANSFER_LENGTH ? cargo : seal();
  if (sealed.length > MAX_TRANSFER_LENGTH) {
    const most = MAX_TRANSFER_LENGTH.toLocaleString("en-US");
    return refuse("too_large", `What the player holds takes more than the ${most} bytes that can be sent`);
  }
  const checked = checkCargo(cargo);
  return typeof checked === "string" ? refuse("too_large", `No world would take this in: ${checked}`) : sealed;
}

export function keptTransfer({ name, cargo, ...route }: HopRecord): Transfer {
  assert(name !== null && cargo !== null, "a transfer that left is kept");
  return { ...route, name, cargo };
}

export interface Arriving extends Transfer {
  digest: string;
  contents: Cargo;
}

/** A transfer that is whole, valid and meant for this world. */
export function openTransfer(world: World, text: string): Arriving | Refusal {
  const transfer = unseal(TRANSFER, text);
  if (isRefusal(transfer)) return transfer;
  const contents = checkCargo(transfer.cargo);
  if (typeof contents === "string") return refuse("invalid_command", `transfer: ${contents}`);
  return (
    refuseNewPlayerId(transfer.playerId) ??
    refuseIfWrongWorld(world, "transfer", transfer.toWorld) ??
    refuseIfOwnWorld(world, "transfer", transfer.fromWorld) ?? { ...transfer, digest: digestOf(transfer), contents }
  );
}

export function hasArrived(world: World, transfer: Arriving): boolean {
  return hopsOf(world).find(transfer, transfer.hop, "arrived")?.digest === transfer.digest;
}

export function transferIn(world: World, command: CommandOf<"player.transferIn">): Result<"player.transferIn"> {
  const transfer = openTransfer(world, command.transfer);
  if (isRefusal(transfer)) return transfer;
  const spent = refuseIfSpent(world, transfer);
  if (spent) return hasArrived(world, transfer) ? { ...spent, arrived: true } : spent;
  return refuseIfPresent(world, transfer) ?? refuseIfFenced(world) ?? arrive(world, transfer);
}

export function arrive(world: World, transfer: Arriving): Result<"player.transferIn"> {
  const player = makeWayFor(world, transfer);
  const name = cleanName(transfer.name);
  moveIn(world, player, transfer.contents, "hop", "hop");
  recordHop(world, "arrived", transfer, player, { ...transfer, name });
  return announceArrival(world, player, transfer);
}

export function announceArrival(world: World, player: Player, route: Route): Result<"player.transferIn"> {
  const { playerId, fromWorld, hop } = route;
  tellServer(world, player, { type: "PLAYER_TRANSFERRED_IN", playerId, fromWorld, hop });
  return { ok: true, playerId, hop };
}

/** The offline player with the character's id and name, holding nothing outside their delivery. */
export function makeWayFor(world: World, { playerId, name }: Pick<Transfer, "playerId" | "name">): Player {
  const player = world.players.get(playerId);
  if (!player) return newcomer(world, playerId, name);
  setName(world, player, name);
  if (player.travel?.awayTo) return player;

  // A namesake. One that has hopped ends here, which the fleet check must not take for being in no world.
  bringToRest(world, player);
  const carried = placesOf(player.holdings).filter(([kind]) => kind !== "delivery");
  moveOut(world, player, carried, deliveryOf(player), "namesake");
  const { worldId } = hopsOf(world);
  if (player.travel)
    recordHop(world, "merged", { playerId, ...player.travel, fromWorld: worldId, toWorld: worldId }, undefined);
  endTransaction(world);
  return player;
}

/** The player to mark as away with news of a character. A home that had none would let a join start a second copy. */
export function playerToMark(world: World, character: Character): Player | undefined {
  const { playerId, home } = character;
  const isForgotten = home === hopsOf(world).worldId && !world.players.has(playerId);
  return isForgotten ? newcomer(world, playerId) : playerOf(world, character);
}

export function newcomer(world: World, playerId: string, name = playerId): Player {
  const position = within(world, world.catalog.rules.respawnPosition);
  return createPlayer(world, { playerId, name: cleanName(name), test: false, position });
}

/** Leaves an offline player alive and in no duel, with a slot for each stack that a respawn gave back. */
export function bringToRest(world: World, player: Player): void {
  endDuel(world, player);
  if (player.deathId !== null) respawn(world, player);
  endTransaction(world);
}
