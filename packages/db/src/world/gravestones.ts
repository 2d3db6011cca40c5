import type { Gravestone, Parcel } from "@sexton/sim";
import { type Db, perConnection, prepareInsert } from "@sexton/sqlite";
import { and, eq, getTableColumns, isNull, type SQL, sql } from "drizzle-orm";
import { namesOf } from "../names/names.ts";
import { deaths, gravestones } from "../schema/index.ts";
import { deathIdOf, deathNumberOf, gravestoneIdOf, gravestoneNumberOf } from "./ids.ts";
import { RecordReader, RecordWriter } from "./parcel-bytes.ts";
import { positionOf } from "./records.ts";

export const IS_STANDING = isNull(gravestones.removedTick);

/** Joins `deaths` to `gravestones`. A gravestone's owner and place are its death's. */
export const IS_GRAVESTONES_DEATH = eq(deaths.number, gravestones.death);

const { player, test, x, y, z, layer } = deaths;
export const GRAVESTONE_COLUMNS = { ...getTableColumns(gravestones), player, test, x, y, z, layer };

const selectGravestones = (db: Db, condition: SQL) =>
  db.select(GRAVESTONE_COLUMNS).from(gravestones).crossJoin(deaths).where(and(condition, IS_GRAVESTONES_DEATH));

type GravestoneRow = ReturnType<ReturnType<typeof selectGravestones>["all"]>[number];

const statements = perConnection((db) => ({
  byNumber: selectGravestones(db, eq(gravestones.number, sql.placeholder("number"))).prepare(),
  save: prepareInsert(db, gravestones, {
    onConflict: {
      key: gravestones.number,
      update: ["warningTick", "expiresAtTick", "pausedAtTick", "removedTick", "removalCause", "items"],
    },
  }),
}));

export function packGravestoneItems(db: Db, gravestoneId: string, items: readonly Parcel[]): Buffer | null {
  if (items.length === 0) return null;
  const out = new RecordWriter(namesOf(db));
  out.parcels(items);
  return out.sealed(gravestoneId);
}

export function saveGravestones(db: Db, changed: Iterable<Gravestone>): void {
  statements(db).save(
    Array.from(changed, ({ gravestoneId, deathId, items, ...rest }) => ({
      number: gravestoneNumberOf(gravestoneId),
      death: deathNumberOf(deathId),
      items: packGravestoneItems(db, gravestoneId, items),
      ...rest,
    })),
  );
}

export function toGravestone(db: Db, row: GravestoneRow): Gravestone {
  const gravestoneId = gravestoneIdOf(row.number);
  const gravestone: Gravestone = {
    gravestoneId,
    deathId: deathIdOf(row.death),
    playerId: namesOf(db).nameOf(row.player),
    test: row.test,
    position: positionOf(row),
    spawnedTick: row.spawnedTick,
    warningTick: row.warningTick,
    expiresAtTick: row.expiresAtTick,
    items: row.items === null ? [] : new RecordReader(namesOf(db), row.items, gravestoneId).parcels(),
    removedTick: row.removedTick,
    removalCause: row.removalCause,
  };
  if (row.pausedAtTick !== null) gravestone.pausedAtTick = row.pausedAtTick;
  return gravestone;
}

/** Finds one that has gone, too. */
export function readGravestone(db: Db, gravestoneId: string): Gravestone | undefined {
  const row = statements(db).byNumber.get({ number: gravestoneNumberOf(gravestoneId) });
  return row && toGravestone(db, row);
}

export function readStandingGravestones(db: Db): Gravestone[] {
  const rows = selectGravestones(db, IS_STANDING).all();
  return rows.map((row) => toGravestone(db, row));
}
