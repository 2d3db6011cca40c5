import type { CommandOf, ItemStack, Refusal } from "@sexton/protocol";
import { isRefusal, notFound, type Result, refuse } from "@sexton/protocol";
import { wasTakenBy } from "../death/fates.ts";
import { deliveryOf, holdingOf, sink } from "../ledger/accounts.ts";
import { kindsOf, parcelsIn } from "../ledger/holdings.ts";
import { move } from "../ledger/move.ts";
import { countAlike, itemKey, toItem, totalItems } from "../ledger/parcels.ts";
import { refuseIfMixed } from "../players/guards.ts";
import { deathOrder, groupBy } from "../world/order.ts";
import type { Holdings, Player } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { type HeldItem, Stock, shortfall } from "./stock.ts";

/** Where each unit would be taken from, if all of them are held. */
export function planConfiscation(holdings: Holdings, items: readonly ItemStack[]): HeldItem[] | Refusal {
  const stock = new Stock(holdings);
  const plan: HeldItem[] = [];
  for (const item of totalItems(items)) {
    const picked = stock.pick(item);
    const found = countAlike(picked, item);
    if (found < item.quantity) {
      const held = kindsOf(holdings).flatMap((kind) => parcelsIn(holdings, kind));
      return refuse("not_held", shortfall(item, found, held, "taken"));
    }
    plan.push(...picked);
  }
  return plan;
}

export function confiscate(
  world: World,
  { playerId, toPlayerId, items }: CommandOf<"staff.confiscate">,
): Result<"staff.confiscate"> {
  const holder = world.players.get(playerId);
  if (!holder) return notFound("player", playerId);
  const victim = toPlayerId === undefined ? undefined : world.players.get(toPlayerId);
  if (toPlayerId !== undefined && !victim) return notFound("player", toPlayerId);
  if (victim === holder) return refuse("invalid_command", "toPlayerId: must differ from playerId");
  const plan = (victim && refuseIfMixed(holder, victim)) ?? planConfiscation(holder.holdings, items);
  if (isRefusal(plan)) return plan;

  if (victim) giveBack(world, holder, victim, plan);
  else for (const item of plan) move(world, holdingOf(holder, item.from), sink("confiscated"), item, "confiscation");
  return { ok: true, items: totalItems(plan) };
}

/** Units that were taken from the victim's deaths count towards those, oldest first, so that nobody is paid twice. */
function giveBack(world: World, holder: Player, victim: Player, plan: readonly HeldItem[]): void {
  const deaths = [...(world.deathsByPlayer.get(victim.playerId) ?? [])].sort(deathOrder);
  const debts = deaths.flatMap(({ deathId, fates }) =>
    totalItems(fates.filter((fate) => wasTakenBy(fate, holder.playerId))).map((item) => ({ ...item, deathId })),
  );
  const debtsByItem = groupBy(debts, itemKey);
  for (const item of plan) {
    let left = item.quantity;
    const send = (quantity: number, deathId?: string) => {
      if (quantity === 0) return;
      move(world, holdingOf(holder, item.from), deliveryOf(victim), toItem(item, quantity), "confiscation", deathId);
      left -= quantity;
    };
    for (const debt of debtsByItem.get(itemKey(item)) ?? []) {
      const quantity = Math.min(left, debt.quantity);
      debt.quantity -= quantity;
      send(quantity, debt.deathId);
    }
    send(left);
  }
}
