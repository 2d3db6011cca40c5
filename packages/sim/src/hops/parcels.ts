// What staff deliver to an away player waits in their delivery, and follows them as a parcel.
import type { CommandOf, Refusal, Result } from "@sexton/protocol";
import { isRefusal, MAX_CONTAINER_SLOTS, notFound, refuse } from "@sexton/protocol";
import { deliveryOf, sink } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import { copyParcels, countAlike, toItem, totalItems } from "../ledger/parcels.ts";
import { refuseNewPlayerId } from "../players/presence.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { type Cargo, checkCargo, entriesIn, itemsIn, type Place, packCargo } from "./cargo.ts";
import { hopsOf, recordHop } from "./characters.ts";
import { refuseIfFenced, refuseIfOwnWorld, refuseIfWrongWorld } from "./guards.ts";
import { moveIn, moveOut } from "./loading.ts";
import { whereAfter } from "./records.ts";
import { PARCEL, type SentParcel, sealParcel, unseal } from "./seal.ts";
import { newcomer, sealIfItFits } from "./transfers.ts";

/** As many as a container has, so that a parcel always fits. The rest waits for the next. */
const MAX_ENTRIES = MAX_CONTAINER_SLOTS;

const idTaken = (parcelId: string) => refuse("id_conflict", `Another parcel has the id ${JSON.stringify(parcelId)}`);

export function sendParcel(world: World, command: CommandOf<"staff.sendParcel">): Result<"staff.sendParcel"> {
  const { parcelId, playerId, toWorld } = command;
  const { worldId, parcels } = hopsOf(world);
  const sent = parcels.get(parcelId);
  if (sent) {
    if (sent.playerId !== playerId || sent.fromWorld !== worldId || sent.toWorld !== toWorld) return idTaken(parcelId);
    return { ok: true, parcel: sealParcel(sent), items: itemsIn(sent.cargo) };
  }
  const player = world.players.get(playerId);
  if (!player) return notFound("player", playerId);
  // A restored world may already have sent what it sees waiting.
  const refusal = refuseIfOwnWorld(world, "toWorld", toWorld) ?? refuseIfFenced(world);
  if (refusal) return refusal;
  if (!player.travel?.awayTo) return refuse("player_present", `${JSON.stringify(playerId)} lives in this world`);
  const entries = copyParcels(player.holdings.delivery.slice(0, MAX_ENTRIES));
  if (entries.length === 0) return refuse("not_held", `Nothing waits for ${JSON.stringify(playerId)}`);

  const places: Place[] = [["delivery", entries]];
  const { home } = player.travel;
  const hop = command.hop ?? player.travel.hop;
  const leaving = { parcelId, playerId, home, hop, fromWorld: worldId, toWorld, cargo: packCargo(world, places) };
  const parcel = sealIfItFits(leaving.cargo, () => sealParcel(leaving));
  if (typeof parcel !== "string") return parcel;

  moveOut(world, player, places, sink("parcel"), "parcel");
  recordParcel(world, leaving);
  return { ok: true, parcel, items: totalItems(entries) };
}

export function receiveParcel(world: World, command: CommandOf<"staff.receiveParcel">): Result<"staff.receiveParcel"> {
  const parcel = openParcel(world, command.parcel, { mayBeSource: false });
  if (isRefusal(parcel)) return parcel;
  const { playerId, contents, isKnown } = parcel;
  if (isKnown) return { ok: true, playerId, items: [] };
  const player = world.players.get(playerId) ?? standIn(world, parcel);
  if (!player) return notFound("player", playerId);

  moveIn(world, player, contents, "parcel", "parcel");
  recordParcel(world, parcel);
  return { ok: true, playerId, items: totalItems(entriesIn(contents.places)) };
}

/** An away player for a character that this world knows only by its number, so that the parcel can be carried on. */
function standIn(world: World, parcel: SentParcel): Player | undefined {
  const hops = hopsOf(world);
  const last = hops.last(parcel);
  if (!last) return undefined;
  const player = newcomer(world, parcel.playerId);
  recordHop(world, "learned", { ...last, fromWorld: hops.worldId, toWorld: whereAfter(last) }, player);
  return player;
}

/** Its source gives up what still waits of it. Its destination only notes it, since the player has carried it off. */
export function learnParcel(world: World, command: CommandOf<"staff.learnParcel">): Result<"staff.learnParcel"> {
  const parcel = openParcel(world, command.parcel, { mayBeSource: true });
  if (isRefusal(parcel)) return parcel;
  const { playerId, contents, isKnown } = parcel;
  if (isKnown) return { ok: true, playerId, items: [] };

  // What a player who lives here is owed can't be told from what they have been given since.
  const player = world.players.get(playerId);
  const waiting = player?.travel?.awayTo && parcel.fromWorld === hopsOf(world).worldId ? player.holdings.delivery : [];
  const items = totalItems(entriesIn(contents.places))
    .map((item) => toItem(item, Math.min(item.quantity, countAlike(waiting, item))))
    .filter(({ quantity }) => quantity > 0);
  if (player) for (const item of items) move(world, deliveryOf(player), sink("parcel"), item, "parcel");
  recordParcel(world, parcel);
  return { ok: true, playerId, items };
}

type Opened = SentParcel & { contents: Cargo; isKnown: boolean };

function openParcel(world: World, text: string, { mayBeSource }: { mayBeSource: boolean }): Opened | Refusal {
  const parcel = unseal(PARCEL, text);
  if (isRefusal(parcel)) return parcel;
  const contents = checkCargo(parcel.cargo);
  if (typeof contents === "string") return refuse("invalid_command", `parcel: ${contents}`);
  if (contents.places.some(([kind, { length }]) => kind !== "delivery" || length > MAX_ENTRIES))
    return refuse("invalid_command", `parcel: it may hold only a delivery, of at most ${MAX_ENTRIES} entries`);
  const isSource = mayBeSource && parcel.fromWorld === hopsOf(world).worldId;
  const [here, there] = isSource ? [parcel.fromWorld, parcel.toWorld] : [parcel.toWorld, parcel.fromWorld];
  const refusal =
    refuseNewPlayerId(parcel.playerId) ??
    refuseIfWrongWorld(world, "parcel", here) ??
    refuseIfOwnWorld(world, "parcel", there);
  if (refusal) return refusal;
  const known = hopsOf(world).parcels.get(parcel.parcelId);
  if (known && sealParcel(known) !== sealParcel(parcel)) return idTaken(parcel.parcelId);
  return { ...parcel, contents, isKnown: known !== undefined };
}

function recordParcel(world: World, { parcelId, playerId, home, hop, fromWorld, toWorld, cargo }: SentParcel): void {
  const record = {
    parcelId,
    playerId,
    home,
    hop,
    fromWorld,
    toWorld,
    cargo,
    transaction: world.transaction.id ?? null,
  };
  hopsOf(world).parcels.set(parcelId, record);
  world.journal.parcels.push(record);
}
