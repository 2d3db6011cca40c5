// Transactions and places, with the names of their players and items.
import { readPlayerName } from "@sexton/db/live";
import {
  accountOf,
  type Crossing,
  type Place,
  placeKey,
  placeOf,
  readCrossing,
  type Side,
  type Transaction,
  transactionIdOf,
  valueMoved,
} from "@sexton/db/tracing";
import { containerOf, isHoldingKind, type LedgerEntry } from "@sexton/sim";
import { nameItem, nameItems } from "../items.ts";
import type { World } from "../world-file.ts";

export interface NamedPlace extends Place {
  key: string;
  /** A player's name, the world at the other end of a hop or a parcel, and otherwise the id. */
  name: string;
  /** Which of a player's accounts, where that is known. */
  container?: string;
  crossing?: Crossing;
}

/** By transaction, for one answer, since a hop with a full bank has the same crossing on each of its entries. */
const crossings = new WeakMap<World, Map<number, Crossing | undefined>>();

function crossingOf(world: World, { playerId, transaction }: NonNullable<Place["crossed"]>): Crossing | undefined {
  const known = crossings.get(world) ?? new Map();
  crossings.set(world, known);
  if (!known.has(transaction)) known.set(transaction, readCrossing(world.db, playerId, transaction));
  return known.get(transaction);
}

export function viewPlace(world: World, place: Place): NamedPlace {
  const { kind, id, crossed } = place;
  const crossing = crossed && crossingOf(world, crossed);
  const name = kind === "player" ? readPlayerName(world.db, id) : (crossing?.worldId ?? id);
  return { ...place, key: placeKey(place), name, ...(crossing && { crossing }) };
}

export function viewSide(world: World, entry: LedgerEntry, side: Side): NamedPlace {
  const { kind } = accountOf(entry, side);
  return { ...viewPlace(world, placeOf(entry, side)), ...(isHoldingKind(kind) && { container: containerOf(kind) }) };
}

export const valueOfTransaction = ({ catalog }: World, transaction: Transaction) =>
  valueMoved(transaction, (itemId) => catalog.items.get(itemId)?.value ?? 0);

export function viewEntry(world: World, entry: LedgerEntry) {
  const { id, tick, timeMs, reason, deathId, transaction = null, copyOf = null } = entry;
  const [from, to] = [viewSide(world, entry, "from"), viewSide(world, entry, "to")];
  return { id, transaction, tick, timeMs, reason, deathId, copyOf, from, to, item: nameItem(world.catalog, entry) };
}

/** Its entries are summed into one move for each giver and receiver, of which the first `mostMoves` are given. */
export function viewTransaction(world: World, transaction: Transaction, mostMoves = Number.POSITIVE_INFINITY) {
  const moves = new Map<string, Transaction>();
  for (const entry of transaction) {
    const sides = (["from", "to"] as const).map((side) => {
      const { kind, id } = accountOf(entry, side);
      // Each item on a tile is a stack of its own, and a death would be as many moves.
      return kind === "ground" ? entry.tileKey : [isHoldingKind(kind) ? containerOf(kind) : kind, id];
    });
    const key = JSON.stringify(sides);
    if (!moves.get(key)?.push(entry)) moves.set(key, [entry]);
  }
  const [first] = transaction;
  return {
    id: transactionIdOf(first),
    /** An entry from format 1, which names no transaction. */
    alone: first.transaction === undefined,
    tick: first.tick,
    timeMs: first.timeMs,
    reasons: [...new Set(transaction.map(({ reason }) => reason))],
    value: valueOfTransaction(world, transaction),
    moveCount: moves.size,
    moves: [...moves.values()].slice(0, mostMoves).map((entries) => ({
      id: entries[0].id,
      from: viewSide(world, entries[0], "from"),
      to: viewSide(world, entries[0], "to"),
      items: nameItems(world.catalog, entries),
    })),
  };
}
