import type { ItemStack } from "@sexton/protocol";
import type { HoldingKind } from "../ledger/entry.ts";
import { kindsOf, parcelsIn } from "../ledger/holdings.ts";
import { entriesOf } from "../ledger/list-index.ts";
import { countAlike, isAlike, itemKey, toItem } from "../ledger/parcels.ts";
import type { Holdings } from "../world/records.ts";

export interface HeldItem extends ItemStack {
  from: HoldingKind;
}

/**
 * Where staff can take units from a player: the delivery, the inventory, the equipment, then containers. It changes
 * nothing, but remembers what it has picked, so a plan never takes a unit twice. A unit with an id goes only by it.
 */
export class Stock {
  readonly #holdings: Holdings;
  readonly #left = new Map<string, HeldItem[]>();

  constructor(holdings: Holdings) {
    this.#holdings = holdings;
  }

  /** As much of `item` as is left. */
  pick(item: ItemStack): HeldItem[] {
    const places = this.#left.get(itemKey(item)) ?? this.#find(item);
    this.#left.set(itemKey(item), places);
    let wanted = item.quantity;
    return places.flatMap((place) => {
      const quantity = Math.min(wanted, place.quantity);
      wanted -= quantity;
      place.quantity -= quantity;
      return quantity > 0 ? [{ ...place, quantity }] : [];
    });
  }

  #find(item: ItemStack): HeldItem[] {
    return kindsOf(this.#holdings).flatMap((from) => {
      const held = entriesOf(parcelsIn(this.#holdings, from), item.itemId).filter((entry) => isAlike(entry, item));
      return held[0] ? [{ from, ...toItem(held[0], countAlike(held, item)) }] : [];
    });
  }
}

/** Says that only `found` of the units can be had. `among` is all that there is, which may explain why. */
export function shortfall(wanted: ItemStack, found: number, among: readonly ItemStack[], verb: string): string {
  const { itemId, quantity, instanceId } = wanted;
  const name = JSON.stringify(itemId);
  if (instanceId !== undefined) return `The ${name} with the id ${JSON.stringify(instanceId)} can't be ${verb}`;
  const othersHaveIds = among.some((item) => item.itemId === itemId && item.instanceId !== undefined);
  const hint = othersHaveIds ? ". Units with their own data are named by their instanceId" : "";
  return `Only ${found} of ${name} can be ${verb}, not ${quantity}${hint}`;
}
