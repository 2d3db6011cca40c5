import type { CommandOf } from "@sexton/protocol";
import { isRefusal, notFound, OK, type Refusal, type Result, refuse } from "@sexton/protocol";
import { isBound } from "../catalog/catalog.ts";
import type { PlayerAccount } from "../ledger/accounts.ts";
import { sink, source } from "../ledger/accounts.ts";
import { move, newUnits } from "../ledger/move.ts";
import { countUnits } from "../ledger/parcels.ts";
import { assert } from "../world/assert.ts";
import type { Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { inventoryFull, refuseIfDead, refuseIfMixed, refuseIfNotCreatable } from "./guards.ts";
import { findSource, findTarget, findUnits, notHeld } from "./places.ts";
import { Draft } from "./room.ts";

type Move = CommandOf<"item.exchange">["moves"][number];

/** A move with its accounts. A side that has none is the game. */
interface Leg {
  item: Move;
  from?: PlayerAccount;
  to?: PlayerAccount;
}

export function exchangeItems(world: World, { moves, reason }: CommandOf<"item.exchange">): Result<"item.exchange"> {
  const legs = checkParties(world, moves) ?? findLegs(world, moves);
  if (isRefusal(legs)) return legs;
  const refusal = checkGoods(world, legs) ?? checkRoom(world, legs);
  if (refusal) return refusal;

  for (const { item, from, to } of legs) {
    const units = from ? findUnits(from, item) : [newUnits(world, item)];
    assert(!isRefusal(units), "a giver has what the draft had");
    for (const unit of units) move(world, from ?? source("exchange"), to ?? sink("exchange"), unit, reason);
  }
  return OK;
}

function checkParties(world: World, moves: Move[]): Refusal | undefined {
  const parties = new Set<Player>();
  for (const move of moves) {
    for (const playerId of [move.from, move.to]) {
      if (playerId === undefined) continue;
      const player = world.players.get(playerId);
      if (!player) return notFound("player", playerId);
      parties.add(player);
    }
    if (!world.catalog.items.has(move.itemId)) return notFound("item", move.itemId);
    const refusal = move.from === undefined ? refuseIfNotCreatable(world, move) : undefined;
    if (refusal) return refusal;
  }
  const players = [...parties];
  const refusals = [
    ...players.map(refuseIfDead),
    ...players.map((player) => refuseIfMixed(player, players[0] ?? player)),
  ];
  return refusals.find((refusal) => refusal !== undefined);
}

function findLegs(world: World, moves: Move[]): Leg[] | Refusal {
  const legs: Leg[] = [];
  for (const item of moves) {
    const [giver, receiver] = [item.from, item.to].map((id) => (id === undefined ? undefined : world.players.get(id)));
    if (giver && receiver && giver !== receiver && isBound(world.catalog, item.itemId)) {
      return refuse("untradeable", `${JSON.stringify(item.itemId)} can't be given to another player`);
    }
    const from = giver && findSource(world, giver, item, { container: item.fromContainer, slot: item.fromSlot });
    if (from && isRefusal(from)) return from;
    const to = receiver && findTarget(world, receiver, item.toContainer);
    if (to && isRefusal(to)) return to;
    legs.push({ item, from, to });
  }
  return legs;
}

/** A draft of each account, made when it is first asked for. */
function draftsOf(world: World): (account: PlayerAccount) => Draft {
  const drafts = new Map<string, Draft>();
  return ({ player, kind }) => {
    const key = `${kind} ${player.playerId}`;
    const draft = drafts.get(key) ?? new Draft(world, player.holdings, kind);
    drafts.set(key, draft);
    return draft;
  };
}

/** Givers need their goods before the exchange starts. */
function checkGoods(world: World, legs: Leg[]): Refusal | undefined {
  const draftOf = draftsOf(world);
  for (const { item, from } of legs) {
    if (!from || draftOf(from).take(item, from.slot)) continue;
    const alike = legs.filter((leg) => leg.from?.player === from.player && leg.from.kind === from.kind);
    const quantity =
      from.slot === undefined
        ? countUnits(
            alike.map((leg) => leg.item),
            item.itemId,
          )
        : item.quantity;
    return notHeld(from, { itemId: item.itemId, quantity });
  }
  return undefined;
}

/** Only the end result has to fit. */
function checkRoom(world: World, legs: Leg[]): Refusal | undefined {
  const draftOf = draftsOf(world);
  for (const { item, from, to } of legs) {
    const parcels = from ? draftOf(from).take(item, from.slot) : [item];
    if (from && !parcels) return notHeld(from, item);
    if (to) for (const parcel of parcels ?? []) draftOf(to).put(parcel);
  }
  const targets = new Map(legs.flatMap(({ to }) => (to ? [[draftOf(to), to] as const] : [])));
  for (const [draft, { player, kind }] of targets) if (!draft.fits) return inventoryFull(player, kind);
  return undefined;
}
