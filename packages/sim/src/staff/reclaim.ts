import type { CommandOf, ItemStack } from "@sexton/protocol";
import { notFound, type Result, refuse } from "@sexton/protocol";
import { withFate } from "../death/fates.ts";
import { holdingOf } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import { countAlike, itemKey, toItem, totalItems, totalsByKey } from "../ledger/parcels.ts";
import { mustGet } from "../world/assert.ts";
import { groupBy } from "../world/order.ts";
import type { Death, Fate, Holdings } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { type HeldItem, Stock, shortfall } from "./stock.ts";

export type ReclaimRequest = Pick<CommandOf<"staff.reclaim">, "restoreId" | "items">;

export const restoreIdOf = (transaction: number) => `restore_${transaction}`;

/** As much as was restored, is asked for and is still held, newest restore first, and where it would be taken from. */
export function planReclaim(
  death: Pick<Death, "fates">,
  holdings: Holdings,
  { restoreId, items }: ReclaimRequest = {},
): (HeldItem & Pick<Fate, "restoredIn">)[] {
  const chosen = withFate(death, "restored").filter(
    ({ restoredIn }) => restoreId === undefined || (restoredIn !== undefined && restoreIdOf(restoredIn) === restoreId),
  );
  const restores = [...groupBy(chosen, ({ restoredIn }) => restoredIn ?? 0)].sort(([one], [other]) => other - one);
  const asked = totalsByKey(items ?? chosen);
  const stock = new Stock(holdings);
  return restores.flatMap(([restoredIn, fates]) =>
    totalItems(fates).flatMap((restored) => {
      const left = asked.get(itemKey(restored));
      if (!left) return [];
      const picked = stock.pick(toItem(restored, Math.min(restored.quantity, left.quantity)));
      left.quantity -= countAlike(picked, restored);
      return restoredIn === 0 ? picked : picked.map((item) => ({ ...item, restoredIn }));
    }),
  );
}

export function reclaimRestore(world: World, command: CommandOf<"staff.reclaim">): Result<"staff.reclaim"> {
  const { deathId } = command;
  const death = world.deaths.get(deathId);
  if (!death) return notFound("death", deathId);
  const player = mustGet(world.players, death.playerId);
  const plan = planReclaim(death, player.holdings, command);
  const found = totalsByKey(plan);
  const unitsFound = (item: ItemStack) => found.get(itemKey(item))?.quantity ?? 0;
  const short = totalItems(command.items ?? []).find((item) => unitsFound(item) < item.quantity);
  if (short) return refuse("not_held", shortfall(short, unitsFound(short), withFate(death, "restored"), "reclaimed"));
  if (plan.length === 0) {
    const what = command.restoreId === undefined ? "from this death" : `by ${JSON.stringify(command.restoreId)}`;
    return refuse("not_held", `The player holds nothing that was restored ${what}`);
  }

  for (const item of plan) {
    const to = { kind: "sink", name: "reclaimed", undoes: item.restoredIn } as const;
    move(world, holdingOf(player, item.from), to, item, "reclaim", deathId);
  }
  return { ok: true, items: [...found.values()] };
}
