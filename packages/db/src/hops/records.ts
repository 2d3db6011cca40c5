// What a tick reads and writes of hops.
import {
  type Character,
  ENDING_KINDS,
  ERASED_NAME,
  type HopArchive,
  type HopRecord,
  type Journal,
  type Travel,
  type World,
  whereAfter,
} from "@sexton/sim";
import { type Db, perConnection, prepareInsert } from "@sexton/sqlite";
import { and, desc, eq, getTableColumns, inArray, isNotNull, max, type SQL, sql } from "drizzle-orm";
import { packText, unpackText } from "../log/text.ts";
import { characters, hops, world } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";
import { liftFence, readFence } from "./fence.ts";
import { readParcel, saveParcels } from "./parcels.ts";
import { keepsHops } from "./tables.ts";

const { cargo: _cargo, cargoLength: _cargoLength, ...columns } = getTableColumns(hops);
/** All that can be read without touching the cargo. */
export const HOP_COLUMNS = columns;
export const IS_LAST_HOP = eq(hops.id, characters.last);

type StoredHop = Omit<typeof hops.$inferSelect, "cargo" | "cargoLength">;

const labelOf = (id: number) => `the cargo of hop record ${id}`;

const statements = perConnection((db) => {
  const given = sql.placeholder;
  const ofPlayer = eq(characters.playerId, given("playerId"));
  const { home, hop, kind, fromWorld, toWorld } = hops;
  const selectTravel = (which: SQL) =>
    db
      .select({ playerId: characters.playerId, home, hop, kind, fromWorld, toWorld, worldId: world.worldId })
      .from(characters)
      .innerJoin(hops, IS_LAST_HOP)
      .crossJoin(world)
      .where(and(which, eq(characters.isPlayer, true)))
      .prepare();
  return {
    last: db.select(HOP_COLUMNS).from(characters).innerJoin(hops, IS_LAST_HOP).where(ofPlayer).prepare(),
    travel: selectTravel(ofPlayer),
    travels: selectTravel(sql`${characters.playerId} in (select value from json_each(${given("playerIds")}))`),
    at: db
      .select(HOP_COLUMNS)
      .from(hops)
      .where(and(eq(hops.playerId, given("playerId")), eq(home, given("home")), eq(hop, given("hop"))))
      .orderBy(hops.id)
      .prepare(),
    cargo: db
      .select({ cargo: hops.cargo })
      .from(hops)
      .where(eq(hops.id, given("id")))
      .prepare(),
  };
});

const writes = perConnection((db) => ({
  lastId: db
    .select({ id: max(hops.id) })
    .from(hops)
    .prepare(),
  hop: prepareInsert(db, hops),
  unseat: db
    .update(characters)
    .set({ isPlayer: false })
    .where(eq(characters.playerId, sql.placeholder("playerId")))
    .prepare(),
  character: prepareInsert(db, characters, {
    except: ["serial"],
    onConflict: { key: [characters.playerId, characters.home], update: ["last", "isPlayer"] },
  }),
}));

/** Undefined for a player who has never left or arrived. */
export function readTravel(db: Db, playerId: string): Travel | undefined {
  const last = keepsHops(db) ? statements(db).travel.get({ playerId }) : undefined;
  return last && toTravel(last);
}

/** By player, for those of them who have ever left or arrived. */
export function readTravels(db: Db, playerIds: string[]): Map<string, Travel> {
  const found = keepsHops(db) ? statements(db).travels.all({ playerIds: JSON.stringify(playerIds) }) : [];
  return new Map(found.map((last) => [last.playerId, toTravel(last)]));
}

function toTravel(
  last: Pick<StoredHop, "home" | "hop" | "kind" | "fromWorld" | "toWorld"> & { worldId: string },
): Travel {
  const where = whereAfter(last);
  return { home: last.home, hop: last.hop, awayTo: where === last.worldId ? null : where };
}

export function readCargo(db: Db, id: number): string | null {
  const packed = statements(db).cargo.get({ id })?.cargo;
  return packed ? unpackText(packed, labelOf(id)) : null;
}

export function readLastHops(db: Db, playerId: string): StoredHop[] {
  return keepsHops(db) ? statements(db).last.all({ playerId }) : [];
}

/** Oldest first. */
export function readHopsAt(db: Db, playerId: string, home: string, hop: number): StoredHop[] {
  return keepsHops(db) ? statements(db).at.all({ playerId, home, hop }) : [];
}

/** The last record with which a character stopped living here. */
export function readLastEnding(db: Db, { playerId, home }: Character): StoredHop | undefined {
  const isEnding = and(eq(hops.playerId, playerId), eq(hops.home, home), inArray(hops.kind, ENDING_KINDS));
  return db.select(HOP_COLUMNS).from(hops).where(isEnding).orderBy(desc(hops.hop), desc(hops.id)).limit(1).get();
}

function toRecord({ id: _id, tick: _tick, timeMs: _timeMs, ...row }: StoredHop, cargo: string | null): HopRecord {
  return { ...row, cargo };
}

export function hopArchiveOf(db: Db): HopArchive {
  return {
    head: () => ({ worldId: readMeta(db).worldId, fence: readFence(db)?.restoreId ?? null }),
    lastRecords: (playerId) => readLastHops(db, playerId).map((row) => toRecord(row, null)),
    recordsAt: ({ playerId, home }, hop) =>
      readHopsAt(db, playerId, home, hop).map((row) =>
        toRecord(row, ENDING_KINDS.includes(row.kind) ? readCargo(db, row.id) : null),
      ),
    lastEnding: (character) => readLastEnding(db, character)?.hop,
    parcel: (parcelId) => readParcel(db, parcelId),
  };
}

/** Call inside `writeTogether`. */
export function saveHops(db: Db, { tick, timeMs }: World, journal: Journal): void {
  // First, since the journal's own records have lost the name already, or are of one that the player has had since.
  for (const playerId of journal.erased) {
    const isNamed = and(eq(hops.playerId, playerId), isNotNull(hops.name));
    db.update(hops).set({ name: ERASED_NAME }).where(isNamed).run();
  }
  for (const record of journal.hops) {
    const write = writes(db);
    const { playerId, home, ofPlayer, cargo } = record;
    const id = (write.lastId.get()?.id ?? 0) + 1;
    const packed = cargo === null ? null : packText(cargo, labelOf(id));
    write.hop([{ ...record, id, tick, timeMs, cargoLength: cargo?.length ?? 0, cargo: packed }]);
    if (ofPlayer) write.unseat.run({ playerId });
    write.character([{ playerId, home, last: id, isPlayer: ofPlayer }]);
  }
  if (journal.parcels.length > 0) saveParcels(db, journal.parcels, { tick, timeMs });
  if (journal.liftedFence !== undefined) liftFence(db, journal.liftedFence, tick);
}
