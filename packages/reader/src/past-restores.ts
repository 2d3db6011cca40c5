// The restores of a death that still stand, and what undoing each would take.
import { readPlayerName, readTickTime } from "@sexton/db/live";
import {
  type Death,
  type Fate,
  groupBy,
  type Holdings,
  isAlike,
  planReclaim,
  priced,
  restoreIdOf,
  withFate,
} from "@sexton/sim";
import type { Db } from "@sexton/sqlite";

/** Newest first. Those of format 1 have no id and make one. What the world itself delivered is no restore. */
export function listRestores(db: Db, death: Death, holdings: Holdings) {
  const restored = withFate(death, "restored").filter(({ how }) => how !== "delivered");
  const isAlsoNewer = (fate: Fate) => restored.some((other) => other.restoredIn !== undefined && isAlike(other, fate));
  return [...groupBy(restored, ({ restoredIn }) => restoredIn ?? 0)]
    .sort(([one], [other]) => other - one)
    .map(([transaction, fates]) => {
      const tick = Math.min(...fates.map((fate) => fate.tick));
      // A reclaim that names no restore undoes the newest, so it can't reach an item that a newer one also gave.
      const reachable = transaction === 0 ? fates.filter((fate) => !isAlsoNewer(fate)) : fates;
      const takerIds = new Set(fates.flatMap(({ takenBy }) => takenBy ?? []));
      const reclaimable = planReclaim({ fates: reachable }, holdings);
      return {
        restoreId: transaction === 0 ? null : restoreIdOf(transaction),
        /** Where it starts in the ledger. */
        since: transaction === 0 ? { fromTick: tick } : { from: transaction },
        tick,
        timeMs: readTickTime(db, tick),
        returnedFrom: [...takerIds].map((playerId) => ({ playerId, name: readPlayerName(db, playerId) })),
        items: priced(fates, death.carried).map((item) => ({
          ...item,
          // The game may have changed a unit's data since.
          data: reclaimable.find((held) => isAlike(held, item))?.data ?? item.data,
          copyOf: fates.find((fate) => isAlike(fate, item))?.copyOf,
          reachable: reachable.some((fate) => isAlike(fate, item)),
        })),
        /** Where each unit would be taken from. */
        reclaimable,
      };
    });
}
