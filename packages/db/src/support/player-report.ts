import type { ZoneType } from "@sexton/protocol";
import { areaAt, type CatalogIndex, type DeliveryHold, deliveryHolds, type Player, zoneAt } from "@sexton/sim";
import { type Db, readTogether } from "@sexton/sqlite";
import { type FormerName, readFormerNames } from "../personal/former-names.ts";
import { readPlayer } from "../world/reads.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";

export interface PlayerReport extends Player {
  /** Newest first. */
  formerNames: FormerName[];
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
      formerNames: readFormerNames(db, playerId).filter(({ name }) => name !== player.name),
      zoneType: zoneAt(catalog, player.position),
      areaName: areaAt(catalog, player.position)?.name ?? null,
      duelOpponent: player.duelOpponentId === null ? null : playerRef(db, player.duelOpponentId),
      deliveryHolds: deliveryHolds(catalog, player),
    };
  });
}
