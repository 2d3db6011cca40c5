import { type Page, toPage } from "@sexton/protocol";
import type { ParcelAddress, ParcelRecord } from "@sexton/sim";
import { type Db, perConnection, prepareInsert } from "@sexton/sqlite";
import { and, eq, getTableColumns, gt, sql } from "drizzle-orm";
import { packText, unpackText } from "../log/text.ts";
import { parcels } from "../schema/index.ts";
import { keepsHops } from "./tables.ts";

const { cargo: _cargo, cargoLength: _cargoLength, ...PARCEL_COLUMNS } = getTableColumns(parcels);

export type ParcelRow = Omit<typeof parcels.$inferSelect, "cargo" | "cargoLength">;

const labelOf = ({ parcelId, playerId, home, hop, fromWorld, toWorld }: ParcelAddress) =>
  `the parcel ${JSON.stringify([parcelId, playerId, home, hop, fromWorld, toWorld])}`;

const statements = perConnection((db) => ({
  insert: prepareInsert(db, parcels, { except: ["id"] }),
  byId: db
    .select()
    .from(parcels)
    .where(eq(parcels.parcelId, sql.placeholder("parcelId")))
    .prepare(),
}));

export function saveParcels(db: Db, records: readonly ParcelRecord[], when: { tick: number; timeMs: number }): void {
  statements(db).insert(
    records.map(({ cargo, ...record }) => ({
      ...record,
      ...when,
      cargoLength: cargo.length,
      cargo: packText(cargo, labelOf(record)),
    })),
  );
}

export function readParcel(db: Db, parcelId: string): (ParcelRow & ParcelRecord) | undefined {
  const row = keepsHops(db) ? statements(db).byId.get({ parcelId }) : undefined;
  if (!row) return undefined;
  const { cargoLength: _length, cargo, ...rest } = row;
  return { ...rest, cargo: unpackText(cargo, labelOf(rest)) };
}

/** Oldest first. */
export function listParcels(
  db: Db,
  { playerId, after = 0, limit }: { playerId?: string; after?: number; limit: number },
): Page<ParcelRow> {
  if (!keepsHops(db)) return { rows: [], nextCursor: null };
  const rows = db
    .select(PARCEL_COLUMNS)
    .from(parcels)
    .where(and(gt(parcels.id, after), playerId === undefined ? undefined : eq(parcels.playerId, playerId)))
    .orderBy(parcels.id)
    .limit(limit + 1)
    .all();
  return toPage(rows, limit, ({ id }) => id);
}

export function findParcelByTransaction(db: Db, playerId: string, transaction: number): ParcelRow | undefined {
  if (!keepsHops(db)) return undefined;
  const isIt = and(eq(parcels.playerId, playerId), eq(parcels.transaction, transaction));
  return db.select(PARCEL_COLUMNS).from(parcels).where(isIt).get();
}
