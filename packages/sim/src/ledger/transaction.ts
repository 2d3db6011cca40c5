// A transaction is one command, or one timer. Its ledger entries share its id.

import type { Timers } from "../world/timers.ts";
import type { World } from "../world/world.ts";
import type { PlayerAccount } from "./accounts.ts";
import { settleHolding } from "./holdings.ts";
import type { SlotWatcher } from "./lists.ts";
import { toItem } from "./parcels.ts";

export function watcherOf({ journal }: World, { player, kind }: PlayerAccount): SlotWatcher {
  return (slot, before) => journal.changed.slots.push({ player, kind, slot, before: before ? toItem(before) : null });
}

/** Gives new stacks their slots, now that everything which leaves has left. */
export function endTransaction(world: World): void {
  const { transaction } = world;
  if (transaction.id === undefined) return;
  transaction.id = undefined;
  for (const account of transaction.arrivals)
    settleHolding(account.player.holdings, account.kind, watcherOf(world, account));
  transaction.arrivals.length = 0;
}

/** Fires each timer that is due, as a transaction of its own. */
export function fireDue<T>(world: World, timers: Timers<T>, fire: (record: T) => void): void {
  for (const record of timers.takeDue(world.tick)) {
    fire(record);
    endTransaction(world);
  }
}
