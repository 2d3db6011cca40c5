// What is kept of hops and parcels is whole, and agrees with the players.
import { digestOf } from "@sexton/sim";
import { checkRules, type Db, despiteDamage, inPages, noGaps, type Rule } from "@sexton/sqlite";
import { gt } from "drizzle-orm";
import { listParcels, readParcel } from "../hops/parcels.ts";
import { HOP_COLUMNS, readCargo } from "../hops/records.ts";
import { keepsHops } from "../hops/tables.ts";
import { hops } from "../schema/index.ts";

const PAGE_ROWS = 1000;

const IS_AWAY = "iif(kind = 'voided', from_world, to_world) <> (select world_id from world)";

const RULES: Rule[] = [
  noGaps({ prefix: "Hop record ", numbers: "select id as n from hops" }),
  noGaps({ prefix: "Parcel number ", numbers: "select id as n from parcels" }),
  `select format('Player %s from %s is not marked with their last hop', json_quote(player_id), json_quote(home))
   from (select player_id, home, max(id) as id from hops group by player_id, home) newest
   full join characters using (player_id, home) where newest.id is not last`,
  `select format('Hop record %d has a lower number than the one before it', id) from (
     select id, hop, lag(hop) over (partition by player_id, home order by id) as earlier from hops
   ) where hop < earlier`,
  `select format('Player %s is not marked as the character of their last hop', json_quote(player_id))
   from (select player_id, home, max(id) from hops where of_player group by player_id) newest
   full join (select player_id, home, true as marked from characters where is_player) using (player_id, home)
   where marked is null or newest.player_id is null`,
  `select format('Player %s is missing, though they have hopped', json_quote(player_id))
   from characters where is_player and player_id not in (select player_id from players)`,
  `select format('Player %s is away, but is online, dead, in a duel or has a container', json_quote(players.player_id))
   from characters join hops on hops.id = last join players on players.player_id = characters.player_id
   where is_player and ${IS_AWAY} and (online or death_id is not null or duel_opponent_id is not null
     or exists (select 1 from container_slots where player = (select id from names where name = players.player_id)))`,
];

export function checkHops(db: Db): string[] {
  if (!keepsHops(db)) return [];
  return [...checkRules(db, "the hops", RULES), ...checkTransfers(db), ...checkParcels(db)];
}

function checkTransfers(db: Db): string[] {
  const page = (after = 0) =>
    db.select(HOP_COLUMNS).from(hops).where(gt(hops.id, after)).orderBy(hops.id).limit(PAGE_ROWS).all();
  const problems: string[] = [];
  for (const row of inPages<ReturnType<typeof page>[number]>((last) => page(last?.id))) {
    const check = () => {
      const cargo = readCargo(db, row.id);
      if (row.kind !== "left" && row.kind !== "arrived") return [];
      const isWhole = cargo !== null && row.name !== null && row.digest === digestOf({ ...row, cargo });
      return isWhole ? [] : [`Hop record ${row.id} is not the transfer that it was`];
    };
    problems.push(...despiteDamage(`hop record ${row.id}`, check));
  }
  return problems;
}

function checkParcels(db: Db): string[] {
  const problems: string[] = [];
  const all = inPages<{ id: number; parcelId: string }>(
    (last) => listParcels(db, { after: last?.id, limit: PAGE_ROWS }).rows,
  );
  for (const { parcelId } of all) {
    const check = () =>
      readParcel(db, parcelId) ? [] : [`Parcel ${JSON.stringify(parcelId)} can't be found by its id`];
    problems.push(...despiteDamage(`parcel ${JSON.stringify(parcelId)}`, check));
  }
  return problems;
}
