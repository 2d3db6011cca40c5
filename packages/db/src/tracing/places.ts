import { crossesWorlds, isHoldingKind, type LedgerEntry } from "@sexton/sim";

/** One side of an entry as staff think of it: all of a player's accounts are one place, as are both parts of a lock. */
export interface Place {
  kind: "player" | "lock" | "gravestone" | "ground" | "source" | "sink";
  id: string;
  /** Of a ground stack. */
  tileKey?: string;
  /** Of a lock or a gravestone. */
  deathId?: string;
  /** Why a source gave or a sink took. */
  reason?: string;
  /** Of the source or sink of a hop or a parcel, each of which is a place of its own. */
  crossed?: { playerId: string; transaction: number };
}

export type Side = "from" | "to";

export const accountOf = (entry: LedgerEntry, side: Side) =>
  side === "from" ? { kind: entry.fromKind, id: entry.fromId } : { kind: entry.toKind, id: entry.toId };

export function placeOf(entry: LedgerEntry, side: Side): Place {
  const { kind, id } = accountOf(entry, side);
  if (isHoldingKind(kind)) return { kind: "player", id };
  if (kind === "source" || kind === "sink") {
    const { reason, transaction = entry.id } = entry;
    const playerId = side === "from" ? entry.toId : entry.fromId;
    return { kind, id, reason, ...(crossesWorlds(entry) && { crossed: { playerId, transaction } }) };
  }
  if (kind === "ground") return { kind, id, tileKey: entry.tileKey ?? undefined };
  return { kind: kind === "kept" ? "lock" : kind, id, deathId: entry.deathId ?? undefined };
}

export function placeKey({ kind, id, reason, crossed }: Place): string {
  const detail = crossed?.transaction ?? reason;
  return detail === undefined ? `${kind} ${id}` : `${kind} ${id} ${detail}`;
}

export const leaves = (entry: LedgerEntry, playerId: string): boolean =>
  entry.fromId === playerId && isHoldingKind(entry.fromKind);

export const reaches = (entry: LedgerEntry, playerId: string): boolean =>
  entry.toId === playerId && isHoldingKind(entry.toKind);

/** False for what a player does among their own accounts, such as banking. */
export const changesHands = (entry: LedgerEntry): boolean =>
  !(isHoldingKind(entry.fromKind) && reaches(entry, entry.fromId));
