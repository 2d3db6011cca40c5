import { type Db, perConnection } from "@sexton/sqlite";

/** How much a command that moves a whole character may have to move, or to send again. */
export interface Load {
  /** Entries of the player's containers, and the bytes of their data. */
  entries: number;
  dataBytes: number;
  /** The length of the longest cargo that may be asked for: of a character's last hop, or of a parcel. */
  cargoLength: number;
}

const statement = perConnection(({ $client }) =>
  $client.prepare<{ playerId: string; parcelId: string | null }, Load>(
    `select count(*) as entries, coalesce(sum(octet_length(data)), 0) as dataBytes, max(
       (select coalesce(max(cargo_length), 0) from characters join hops on hops.id = last
        where characters.player_id = :playerId),
       (select coalesce(max(cargo_length), 0) from parcels where parcel_id = :parcelId)
     ) as cargoLength
     from container_slots where player = (select id from names where name = :playerId)`,
  ),
);

export function readLoad(db: Db, playerId: string, parcelId?: string): Load {
  return statement(db).get({ playerId, parcelId: parcelId ?? null }) ?? { entries: 0, dataBytes: 0, cargoLength: 0 };
}
