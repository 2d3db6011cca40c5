import { isHoldingKind, type LedgerEntry } from "@sexton/sim";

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
}

export type Side = "from" | "to";

export const accountOf = (entry: LedgerEntry, side: Side) =>
  side === "from" ? { kind: entry.fromKind, id: entry.fromId } : { kind: entry.toKind, id: entry.toId };

export function placeOf(entry: LedgerEntry, side: Side): Place {
  const { kind, id } = accountOf(entry, side);
  if (isHoldingKind(kind)) return { kind: "player", id };
  if (kind === "source" || kind === "sink") return { kind, id, reason: entry.reason };
  if (kind === "ground") return { kind, id, tileKey: entry.tileKey ?? undefined };
  return { kind: kind === "kept" ? "lock" : kind, id, deathId: entry.deathId ?? undefined };
}

export const placeKey = ({ kind, id, reason }: Place): string =>
  reason === undefined ? `${kind} ${id}` : `${kind} ${id} ${reason}`;

export const leaves = (entry: LedgerEntry, playerId: string): boolean =>
  entry.fromId === playerId && isHoldingKind(entry.fromKind);

export const reaches = (entry: LedgerEntry, playerId: string): boolean =>
  entry.toId === playerId && isHoldingKind(entry.toKind);

/** False for what a player does among their own accounts, such as banking. */
export const changesHands = (entry: LedgerEntry): boolean =>
  !(isHoldingKind(entry.fromKind) && reaches(entry, entry.fromId));
