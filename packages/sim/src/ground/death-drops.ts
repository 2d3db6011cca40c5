import type { ItemStack } from "@sexton/protocol";
import { audit } from "../audit/audit.ts";
import { type Origin, sink } from "../ledger/accounts.ts";
import { move } from "../ledger/move.ts";
import { copyParcels, toItem, totalItems } from "../ledger/parcels.ts";
import type { Death, Parcel } from "../world/records.ts";
import type { World } from "../world/world.ts";
import { placeOnGround, siteAt } from "./placing.ts";

/** An account and everything in it. */
interface Load {
  from: Origin;
  parcels: readonly Parcel[];
}

/** Empties accounts onto the tile of a death. This can't be refused, so what doesn't fit is destroyed, restorably. */
export function scatterDeathItems(
  world: World,
  death: Death,
  loads: Load[],
  terms: { ownerId?: string; reason: string },
): void {
  const { playerId, deathId } = death;
  const site = siteAt(world, death.position, { test: death.test, ownerId: terms.ownerId, boundTo: playerId });
  const destroyed: ItemStack[] = [];
  for (const { from, parcels } of loads) {
    for (const parcel of copyParcels(parcels)) {
      const { leftOver } = placeOnGround(world, from, parcel, site, terms.reason, deathId);
      if (leftOver === 0) continue;
      const item = toItem(parcel, leftOver);
      move(world, from, sink("ground_full"), item, terms.reason, deathId);
      destroyed.push(item);
    }
  }
  if (destroyed.length === 0) return;
  audit(world, {
    action: "GROUND_FULL",
    success: false,
    failureReason: "ground_full",
    playerId,
    deathId,
    details: { items: totalItems(destroyed) },
  });
}
