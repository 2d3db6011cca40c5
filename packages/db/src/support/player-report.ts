import { areaAt, type CatalogIndex, type Player, type ZoneType, zoneAt } from "@sexton/sim";
import { type Db, readTogether } from "../connection/connect.ts";
import { readPlayer } from "../world/reads.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";

export type DeliveryHold = "offline" | "dead" | "duelling" | "wilderness" | "no_room";

/** Every reason why a player's delivery has not reached their inventory. Empty if they are owed nothing. */
export function deliveryHolds(catalog: CatalogIndex, player: Player): DeliveryHold[] {
  if (player.holdings.delivery.length === 0) return [];
  const holds: DeliveryHold[] = [];
  if (!player.online) holds.push("offline");
  if (player.deathId !== null) holds.push("dead");
  else if (zoneAt(catalog, player.position) === "WILDERNESS") holds.push("wilderness");
  if (player.duelOpponentId !== null) holds.push("duelling");
  // Each tick delivers all that fits, so with nothing else in the way, what is left doesn't.
  if (holds.length === 0 || player.holdings.inventory.length >= catalog.rules.inventorySlots) holds.push("no_room");
  return holds;
}

export interface PlayerReport extends Player {
  zoneType: ZoneType;
  areaName: string | null;
  duelOpponent: PlayerRef | null;
  deliveryHolds: DeliveryHold[];
}

export function readPlayerReport(db: Db, catalog: CatalogIndex, playerId: string): PlayerReport | undefined {
  return readTogether(db, () => {
    const player = readPlayer(db, playerId);
    if (!player) return undefined;
    return {
      ...player,
      zoneType: zoneAt(catalog, player.position),
      areaName: areaAt(catalog, player.position)?.name ?? null,
      duelOpponent: player.duelOpponentId === null ? null : playerRef(db, player.duelOpponentId),
      deliveryHolds: deliveryHolds(catalog, player),
    };
  });
}
