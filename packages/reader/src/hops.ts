// What this world knows of characters that hop. A page may be short, or empty, and still have a next.
import { readDeath, readPresence } from "@sexton/db";
import {
  findHolders,
  isOfRetiredCopy,
  listCharacters,
  listHeldUnits,
  listHops,
  listParcels,
  listRetired,
  listWaiting,
  type ParcelRow,
  readCharacters,
  readFence,
  readKeptHop,
  readKeptTransfer,
  readParcel,
} from "@sexton/db/hops";
import { PAGE_ROWS } from "@sexton/protocol";
import { groupBy, itemsIn, sealParcel } from "@sexton/sim";
import { z } from "zod";
import { nameItems } from "./items.ts";
import { question, router } from "./question.ts";
import type { World } from "./world-file.ts";

const MOST_ROWS = 5000;
const USUAL_PARCELS = 500;
const MOST_IDS = 1000;

/** The `nextCursor` of the page before. */
const cursor = z
  .string()
  .regex(/^\d{1,15}$/)
  .nullish()
  .transform((text) => (text ? Number(text) : undefined));
const paging = (usual: number) => z.object({ cursor, limit: z.int().min(1).max(MOST_ROWS).default(usual) });
const ids = z.array(z.string()).max(MOST_IDS);

function viewParcel({ meta, catalog }: World, { cargo, ...row }: ParcelRow & { cargo: string }) {
  const direction = row.fromWorld === meta.worldId ? ("sent" as const) : ("received" as const);
  return { ...row, direction, items: nameItems(catalog, itemsIn(cargo)) };
}

export const hopsRouter = router({
  /** `fence` is set from a restore until the fleet check lifts it. */
  state: question(z.void(), ({ db, meta: { worldId, tick } }) => ({ worldId, tick, fence: readFence(db) })),

  /** Every character of whose hops this world knows, each with its last record. */
  characters: question(paging(MOST_ROWS), ({ db }, { cursor, limit }) => listCharacters(db, { after: cursor, limit })),

  /** For each id, its characters of every home, and its player. One who never left has this world as home, and hop 0. */
  standing: question(z.object({ playerIds: ids }), ({ db, meta }, { playerIds }) => {
    const known = readCharacters(db, playerIds).map((row) => ({ ...row, keptHop: readKeptHop(db, row) }));
    const byPlayer = groupBy(known, ({ playerId }) => playerId);
    return playerIds.map((playerId) => {
      const [presence, characters] = [readPresence(db, playerId), byPlayer.get(playerId) ?? []];
      const own = characters.find(({ isPlayer }) => isPlayer);
      const travel = {
        home: own?.home ?? meta.worldId,
        hop: own?.hop ?? 0,
        awayTo: own?.status === "away" ? own.where : null,
      };
      return { playerId, characters, player: presence ? { ...presence, ...travel } : null };
    });
  }),

  /** The records of every character with this id, newest first. */
  history: question(paging(PAGE_ROWS).extend({ playerId: z.string() }), ({ db }, { playerId, cursor, limit }) =>
    listHops(db, playerId, { before: cursor, limit }),
  ),

  /** Null unless that hop left from this world or arrived in it. */
  transfer: question(
    z.object({ playerId: z.string(), home: z.string(), hop: z.int() }),
    ({ db, catalog }, { playerId, home, hop }) => {
      const kept = readKeptTransfer(db, playerId, home, hop);
      return kept ? { ...kept, items: nameItems(catalog, kept.items) } : null;
    },
  ),

  retired: question(paging(PAGE_ROWS), ({ db, catalog }, { cursor, limit }) => {
    const { rows, nextCursor } = listRetired(db, { after: cursor, limit });
    return { rows: rows.map((row) => ({ ...row, held: nameItems(catalog, row.held) })), nextCursor };
  }),

  /** Those of these deaths that need a second person to be restored. */
  retiredDeaths: question(z.object({ deathIds: ids }), ({ db }, { deathIds }) =>
    deathIds.filter((deathId) => {
      const death = readDeath(db, deathId);
      return death !== undefined && isOfRetiredCopy(db, death);
    }),
  ),

  /** Away players with something in their delivery here. */
  waiting: question(paging(MOST_ROWS), ({ db, catalog }, { cursor, limit }) => {
    const { rows, nextCursor } = listWaiting(db, { after: cursor, limit });
    return { rows: rows.map((row) => ({ ...row, items: nameItems(catalog, row.items) })), nextCursor };
  }),

  /** Sent and received, oldest first. */
  parcels: question(paging(USUAL_PARCELS).extend({ playerId: z.string().optional() }), (world, { cursor, ...rest }) => {
    const { rows, nextCursor } = listParcels(world.db, { after: cursor, ...rest });
    const kept = rows.flatMap(({ parcelId }) => readParcel(world.db, parcelId) ?? []);
    return { rows: kept.map((parcel) => viewParcel(world, parcel)), nextCursor };
  }),

  /** With the text that `staff.receiveParcel` and `staff.learnParcel` take. */
  parcel: question(z.object({ parcelId: z.string() }), (world, { parcelId }) => {
    const kept = readParcel(world.db, parcelId);
    return kept ? { ...viewParcel(world, kept), parcel: sealParcel(kept) } : null;
  }),

  /** Every unit with an id. One that moves between two pages may be missed or seen twice, so confirm with `holders`. */
  instances: question(z.object({ cursor }), ({ db }, { cursor }) => listHeldUnits(db, cursor)),

  holders: question(z.object({ instanceIds: ids }), ({ db }, { instanceIds }) =>
    [...new Set(instanceIds)].flatMap((instanceId) => findHolders(db, instanceId)),
  ),
});
