import { listParcels, readParcel, readTravel } from "@sexton/db/hops";
import { readPlayerReport } from "@sexton/db/support";
import { itemsIn } from "@sexton/sim";
import { nameItems } from "../items.ts";
import type { World } from "../world-file.ts";

/** Far more than staff ever send one player. The fleet check looks at every parcel. */
const MOST_PARCELS = 1000;

/** What this world holds for a player who has left it, and its end of each of their parcels. */
export function viewLeftBehind({ db, meta, catalog }: World, playerId: string) {
  const away = readTravel(db, playerId)?.awayTo ? readPlayerReport(db, catalog, playerId) : undefined;
  const { rows } = listParcels(db, { playerId, limit: MOST_PARCELS });
  return {
    delivery: nameItems(catalog, away?.holdings.delivery ?? []),
    receivedParcelIds: rows.filter(({ toWorld }) => toWorld === meta.worldId).map(({ parcelId }) => parcelId),
    sentParcels: rows
      .flatMap(({ parcelId, fromWorld }) => (fromWorld === meta.worldId && readParcel(db, parcelId)) || [])
      .map(({ parcelId, fromWorld, toWorld, cargo }) => ({
        parcelId,
        fromWorld,
        toWorld,
        items: nameItems(catalog, itemsIn(cargo)),
      })),
  };
}
