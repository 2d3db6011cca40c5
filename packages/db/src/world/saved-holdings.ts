// A player's inventory, equipment and delivery, as one blob. docs/storage.md gives the format.
import type { Holdings, SlottedParcel } from "@sexton/sim";
import { type Db, perConnection, prepareInsert } from "@sexton/sqlite";
import { eq, sql } from "drizzle-orm";
import { namesOf } from "../names/names.ts";
import { holdings } from "../schema/index.ts";
import { RecordReader, RecordWriter } from "./parcel-bytes.ts";

export interface SavedHoldings {
  playerId: string;
  /** The ledger position that they reflect. */
  throughEntry: number;
  holdings: Holdings;
}

const SLOTTED_FIELDS = new Set(["itemId", "quantity", "stacked", "slot"]);

const labelOf = (playerId: string) => `the holdings of player ${JSON.stringify(playerId)}`;

const statements = perConnection((db) => ({
  read: db
    .select()
    .from(holdings)
    .where(eq(holdings.player, sql.placeholder("player")))
    .prepare(),
  save: prepareInsert(db, holdings, {
    onConflict: {
      key: holdings.player,
      update: ["throughEntry", "contents"],
      when: sql`excluded.through_entry > holdings.through_entry`,
    },
  }),
}));

export function packHoldings(db: Db, playerId: string, { inventory, equipment, delivery }: Holdings): Buffer {
  const out = new RecordWriter(namesOf(db));
  out.uint(inventory.length);
  for (const parcel of inventory) {
    out.parcel(parcel, SLOTTED_FIELDS);
    out.uint(parcel.slot === undefined ? 0 : parcel.slot + 1);
  }
  out.parcelsBySlot(equipment);
  out.parcels(delivery);
  return out.sealed(labelOf(playerId));
}

/** Never replaces a newer row. Containers are left out. */
export function writeSavedHoldings(db: Db, players: readonly SavedHoldings[]): void {
  statements(db).save(
    players.map(({ playerId, throughEntry, holdings }) => ({
      player: namesOf(db).intern(playerId),
      throughEntry,
      contents: packHoldings(db, playerId, holdings),
    })),
  );
}

/** The row as it is, which may lag the ledger. `readHoldings` gives what the player holds. */
export function readSavedHoldings(db: Db, playerId: string): SavedHoldings | undefined {
  const row = statements(db).read.get({ player: namesOf(db).find(playerId) ?? 0 });
  if (!row) return undefined;
  const input = new RecordReader(namesOf(db), row.contents, labelOf(playerId));
  const inventory = input.list(() => {
    const parcel: SlottedParcel = input.parcel();
    const slot = input.uint() - 1;
    if (slot >= 0) parcel.slot = slot;
    return parcel;
  });
  const [equipment, delivery] = [Object.fromEntries(input.parcelsBySlot()), input.parcels()];
  return { playerId, throughEntry: row.throughEntry, holdings: { inventory, equipment, delivery } };
}
