// What the restore panel and a request's page show.
import { readTogether } from "@sexton/db";
import { readPlayerName } from "@sexton/db/live";
import { findOpenRequest, type ItemRequest } from "@sexton/db/staff/desk";
import { type Death, planReclaim, withFate } from "@sexton/sim";
import { readAllowance } from "./allowance";
import { type Desk, requireDeath, requirePlayer, restorable } from "./desk";
import { priced } from "./plan";
import { obstacleFor, recheck } from "./sending";

export function readRestoreOptions(desk: Desk, deathId: string) {
  const { db, catalog } = desk.worldFile.open();
  return readTogether(db, () => {
    const death = requireDeath(desk, deathId);
    const player = requirePlayer(desk, death.playerId);
    const retired = death.fates.filter(
      ({ itemId, fate }) => !catalog.items.has(itemId) && !["kept", "recovered", "restored"].includes(fate),
    );
    return {
      deathId,
      playerName: player.name,
      death: restorable(catalog, death),
      retired: priced(retired, death.carried),
      takers: readTakers(desk, death),
      allowance: readAllowance(desk, death.playerId),
      obstacle: obstacleFor(catalog, player) ?? null,
      openRequest: findOpenRequest(desk.staffDb, deathId) ?? null,
      restored: priced(withFate(death, "restored"), death.carried),
      reclaimable: planReclaim(death, player.holdings),
    };
  });
}

function readTakers({ worldFile }: Desk, death: Death) {
  const playerIds = new Set(withFate(death, "taken").flatMap(({ by }) => by ?? []));
  const { db } = worldFile.open();
  return [...playerIds].map((playerId) => ({ playerId, name: readPlayerName(db, playerId) }));
}

/** While a request waits, `review` is what an approver should know of the world as it is now. */
export function viewRequest(desk: Desk, request: ItemRequest) {
  if (request.state !== "waiting") return { ...request, review: null };
  const mintsFrom = request.asked.minted.length > 0 ? request.deathId : null;
  const review = {
    plan: recheck(desk, request),
    allowance: readAllowance(desk, request.playerId),
    takers: mintsFrom === null ? [] : readTakers(desk, requireDeath(desk, mintsFrom)),
  };
  return { ...request, review };
}
