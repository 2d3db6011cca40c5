import { type Result, refuse } from "../commands/results.ts";
import type { CommandOf } from "../commands/schemas.ts";
import { STANDING_FATES, withFate } from "../death/fates.ts";
import { countUnits, totalItems } from "../ledger/parcels.ts";
import type { Death, FateKind, ItemStack } from "../world/records.ts";

export type RestoreRequest = Pick<CommandOf<"staff.restore">, "items" | "includeTaken" | "maxMinted">;

/** What a restore would do, from the death's fates alone: it moves first, then recreates, then mints. */
export function planRestore(
  death: Pick<Death, "fates">,
  { items, includeTaken, maxMinted }: RestoreRequest,
): Result<"staff.restore"> {
  const [moved, recreated, minted]: [ItemStack[], ItemStack[], ItemStack[]] = [[], [], []];
  const ways: [ItemStack[], readonly FateKind[]][] = [
    [moved, STANDING_FATES],
    [recreated, ["destroyed"]],
    [minted, includeTaken ? ["taken"] : []],
  ];
  const restorable = withFate(death, ...ways.flatMap(([, kinds]) => kinds));
  if (restorable.length === 0) return refuse("nothing_to_restore", "None of this death's items can be restored");

  for (const { itemId, quantity } of totalItems(items ?? restorable)) {
    let wanted = quantity;
    for (const [list, kinds] of ways) {
      const units = Math.min(wanted, countUnits(withFate(death, ...kinds), itemId));
      if (units > 0) list.push({ itemId, quantity: units });
      wanted -= units;
    }
    if (wanted > 0) {
      return refuse(
        "nothing_to_restore",
        `Only ${quantity - wanted} of ${JSON.stringify(itemId)} can be restored, not ${quantity}`,
      );
    }
  }

  const excess = maxMinted && minted.find(({ itemId, quantity }) => quantity > countUnits(maxMinted, itemId));
  if (excess) {
    return refuse(
      "preview_changed",
      `This would now mint ${excess.quantity} of ${JSON.stringify(excess.itemId)}, more than was allowed`,
    );
  }
  return { ok: true, moved, recreated, minted };
}
