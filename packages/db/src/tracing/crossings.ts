// Where this world's ledger joins another's: at the two ends of a hop or of a parcel.
import { crossesWorlds, itemKey, type LedgerEntry } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { findHopByTransaction } from "../hops/lists.ts";
import { findParcelByTransaction, readParcel } from "../hops/parcels.ts";
import { readHopsAt } from "../hops/records.ts";
import { readMeta } from "../world/meta.ts";
import type { Run } from "./queue.ts";
import { readTransaction } from "./transactions.ts";

/** The name that both ends have for a hop or a parcel. */
export type CrossingId = { playerId: string; home: string; hop: number } | { parcelId: string };

/** The other end of a transaction that crosses worlds. */
export interface Crossing {
  worldId: string;
  id: CrossingId;
  /** The hop was called back, so both of its ends are in this world. */
  calledBack: boolean;
}

/** Some of a crossing's units of one `itemKey`, by their order in it, which is the same at both ends. */
export interface CrossingRun extends Run {
  key: string;
}

/** Undefined for any other transaction, and for the revival of a retired copy, which has no other end. */
export function readCrossing(db: Db, playerId: string, transaction: number): Crossing | undefined {
  const { worldId: own } = readMeta(db);
  const otherThanOwn = ({ fromWorld, toWorld }: { fromWorld: string; toWorld: string }) =>
    fromWorld === own ? toWorld : fromWorld;
  const parcel = findParcelByTransaction(db, playerId, transaction);
  if (parcel) return { worldId: otherThanOwn(parcel), id: { parcelId: parcel.parcelId }, calledBack: false };

  const record = findHopByTransaction(db, playerId, transaction);
  if (!record) return undefined;
  const { kind, home, hop } = record;
  const ownEnd = (hop: number) => ({ worldId: own, id: { playerId, home, hop }, calledBack: true });
  if (kind === "taken_back") return ownEnd(hop - 1);
  if (kind !== "left" && kind !== "arrived") return undefined;
  const cameBack = kind === "left" && readHopsAt(db, playerId, home, hop + 1).some(({ kind }) => kind === "taken_back");
  return cameBack ? ownEnd(hop + 1) : { worldId: otherThanOwn(record), id: { playerId, home, hop }, calledBack: false };
}

/** The transaction at this world's end. Undefined if it hasn't happened here, or moved nothing. */
export function findCrossingTransaction(db: Db, id: CrossingId): number | undefined {
  if ("parcelId" in id) return readParcel(db, id.parcelId)?.transaction ?? undefined;
  const records = readHopsAt(db, id.playerId, id.home, id.hop);
  return records.find(({ kind }) => ["left", "arrived", "taken_back"].includes(kind))?.transaction ?? undefined;
}

/** Each entry of a transaction that crosses, with the run of the crossing's units that it holds. */
export function readCrossingRuns(db: Db, transaction: number): (CrossingRun & { entry: LedgerEntry })[] {
  const counted = new Map<string, number>();
  return readTransaction(db, transaction)
    .filter(crossesWorlds)
    .map((entry) => {
      const key = itemKey(entry);
      const start = counted.get(key) ?? 0;
      counted.set(key, start + entry.quantity);
      return { entry, key, start, end: start + entry.quantity };
    });
}
