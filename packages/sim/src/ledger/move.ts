// The only code that changes where items are. Callers check first: nothing here refuses.
import { applyToFates } from "../death/fates.ts";
import { putLot, takeLots } from "../ground/lots.ts";
import { noteChange } from "../players/live-players.ts";
import { assert, mustGet } from "../world/assert.ts";
import type { Death, ItemStack, Parcel } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { accountId, type Destination, type Origin } from "./accounts.ts";
import type { LedgerEntry } from "./entry.ts";
import { putHolding, takeHolding } from "./holdings.ts";
import { putInBulk, take } from "./parcels.ts";

/** Units on their way between two accounts, with the death that they belong to. */
export interface Shipment extends Parcel {
  deathId?: string;
}

/**
 * Moves units, writes the ledger entries, and keeps the fates of any death that the units belong to.
 * With `deathId`, units that leave a player or a source become that death's, and a ground stack gives
 * only that death's lots.
 */
export function move(
  world: World,
  from: Origin,
  to: Destination,
  item: ItemStack,
  reason: string,
  deathId?: string,
): void {
  assert(Number.isSafeInteger(item.quantity) && item.quantity > 0, "a move is of a positive, whole number of units");
  for (const shipment of withdraw(world, from, item, deathId)) {
    if (to.kind === "ground") shipment.stacked = to.stack.stacked;
    else if (!shipment.stacked && to.kind !== "sink") shipment.stacked = arrivesStacked(world, shipment);
    deposit(world, to, shipment);

    const entry: LedgerEntry = {
      id: ++world.counters.ledgerEntry,
      tick: world.tick,
      timeMs: world.timeMs,
      itemId: shipment.itemId,
      quantity: shipment.quantity,
      stacked: shipment.stacked,
      fromKind: from.kind,
      fromId: accountId(from),
      toKind: to.kind,
      toId: accountId(to),
      reason,
      deathId: shipment.deathId ?? null,
      tileKey: tileOf(from) ?? tileOf(to),
    };
    world.journal.ledger.push(entry);
    if (entry.deathId !== null) {
      const death = mustGet(world.deaths, entry.deathId);
      applyToFates(death, entry);
      world.journal.changed.deaths.add(death);
    }
  }
}

function tileOf(account: Origin | Destination): string | null {
  return account.kind === "ground" ? account.stack.tileKey : null;
}

/** A stack stays one when its item stops stacking, and loose units stack once their item starts to. */
export function arrivesStacked(world: World, { itemId, stacked }: Pick<Parcel, "itemId" | "stacked">): boolean {
  return stacked || mustGet(world.catalog.items, itemId).stackable;
}

function withdraw(
  world: World,
  from: Origin,
  { itemId, quantity }: ItemStack,
  deathId: string | undefined,
): Shipment[] {
  switch (from.kind) {
    case "source":
      return [{ itemId, quantity, stacked: from.stacked ?? false, deathId }];
    case "lock":
    case "kept":
      return ofDeath(take(contentsOfLock(from.death, from.kind), itemId, quantity), from.death.deathId);
    case "gravestone":
      world.journal.changed.gravestones.add(from.gravestone);
      return ofDeath(take(from.gravestone.items, itemId, quantity), from.gravestone.deathId);
    case "ground":
      assert(from.stack.itemId === itemId, "a ground stack holds one item");
      return takeLots(world, from.stack, quantity, deathId);
    default:
      noteChange(world, from.player, "holdings");
      return ofDeath(takeHolding(from.player.holdings, from.kind, itemId, quantity), deathId);
  }
}

function ofDeath(parcels: Parcel[], deathId: string | undefined): Shipment[] {
  return parcels.map(({ itemId, quantity, stacked }) => ({ itemId, quantity, stacked, deathId }));
}

function deposit(world: World, to: Destination, shipment: Shipment): void {
  switch (to.kind) {
    case "sink":
      return;
    case "lock":
    case "kept":
      putInBulk(contentsOfLock(to.death, to.kind), shipment);
      return;
    case "gravestone":
      world.journal.changed.gravestones.add(to.gravestone);
      putInBulk(to.gravestone.items, shipment);
      return;
    case "ground":
      putLot(world, to.stack, shipment);
      return;
    default:
      putHolding(to.player.holdings, to.kind, shipment);
      noteChange(world, to.player, "holdings");
  }
}

export function contentsOfLock({ lock }: Death, part: "lock" | "kept"): Parcel[] {
  assert(lock, "only a death with a lock holds items");
  return part === "lock" ? lock.held : lock.heldKept;
}
