import type { CommandOf, FateKind, ItemStack } from "@sexton/protocol";
import { type Result, refuse } from "@sexton/protocol";
import { STANDING_FATES, withFate } from "../death/fates.ts";
import { countAlike, itemKey, toItem, totalItems, totalsByKey } from "../ledger/parcels.ts";
import { groupBy } from "../world/order.ts";
import type { Death, Holdings } from "../world/records.ts";
import { Stock, shortfall } from "./stock.ts";

export type RestoreRequest = Pick<
  CommandOf<"staff.restore">,
  "items" | "fromTaker" | "maxFromTakers" | "includeTaken" | "maxMinted"
>;

type HoldingsOf = (playerId: string) => Holdings | undefined;

export function takersOf({ fates }: Pick<Death, "fates">): string[] {
  return [...new Set(fates.flatMap(({ by }) => by ?? []))];
}

/**
 * What a restore would do: it moves what still stands, then what takers still hold, then recreates, then mints. Only
 * `fromTaker` needs more than the death's fates.
 */
export function planRestore(
  death: Pick<Death, "fates">,
  { items, fromTaker, maxFromTakers, includeTaken, maxMinted }: RestoreRequest,
  holdingsOf: HoldingsOf = () => undefined,
): Result<"staff.restore"> {
  const sourceOf = (units: readonly ItemStack[]) => ({ left: totalsByKey(units), used: [] as ItemStack[] });
  const standing = sourceOf(withFate(death, ...STANDING_FATES));
  const destroyed = sourceOf(withFate(death, "destroyed"));
  const taken = sourceOf(includeTaken ? withFate(death, "taken") : []);
  const takers = (fromTaker ? stillHeld(death, holdingsOf, maxFromTakers) : []).map(({ playerId, items }) => ({
    playerId,
    ...sourceOf(items),
  }));

  const held = takers.flatMap(({ left }) => [...left.values()]);
  const kinds: FateKind[] = [...STANDING_FATES, "destroyed"];
  const restorable = includeTaken ? withFate(death, ...kinds, "taken") : [...withFate(death, ...kinds), ...held];
  if (restorable.length === 0) return refuse("nothing_to_restore", "None of this death's items can be restored");
  // A unit that comes back from its taker is no longer there to be copied.
  for (const item of held) {
    const mintable = taken.left.get(itemKey(item));
    if (mintable) mintable.quantity -= item.quantity;
  }

  for (const [key, item] of totalsByKey(items ?? restorable)) {
    let wanted = item.quantity;
    for (const { left, used } of [standing, ...takers, destroyed, taken]) {
      const available = left.get(key);
      const units = Math.min(wanted, available?.quantity ?? 0);
      if (available && units > 0) used.push(toItem(available, units));
      wanted -= units;
    }
    if (wanted > 0)
      return refuse("nothing_to_restore", shortfall(item, item.quantity - wanted, restorable, "restored"));
  }

  const minted = taken.used;
  const excess = maxMinted && minted.find((item) => item.quantity > countAlike(maxMinted, item));
  if (excess) {
    return refuse(
      "preview_changed",
      `This would now mint ${excess.quantity} of ${JSON.stringify(excess.itemId)}, more than was allowed`,
    );
  }
  const returned = takers.flatMap(({ playerId, used }) => (used.length > 0 ? [{ playerId, items: used }] : []));
  const moved = totalItems([...standing.used, ...returned.flatMap(({ items }) => items)]);
  return { ok: true, moved, recreated: destroyed.used, minted, ...(fromTaker && { takers: returned }) };
}

/** What each taker still holds of what they picked up, and no more than `limits` lists for them. */
function stillHeld(
  death: Pick<Death, "fates">,
  holdingsOf: HoldingsOf,
  limits: RestoreRequest["maxFromTakers"],
): { playerId: string; items: ItemStack[] }[] {
  return [...groupBy(withFate(death, "taken"), ({ by }) => by ?? "")].flatMap(([playerId, fates]) => {
    const holdings = holdingsOf(playerId);
    if (!holdings) return [];
    const stock = new Stock(holdings);
    const allowed = limits && totalsByKey(limits.flatMap((limit) => (limit.playerId === playerId ? limit.items : [])));
    const wanted = totalItems(fates).map((item) =>
      allowed ? toItem(item, Math.min(item.quantity, allowed.get(itemKey(item))?.quantity ?? 0)) : item,
    );
    return [{ playerId, items: totalItems(wanted.flatMap((item) => stock.pick(item))) }];
  });
}
