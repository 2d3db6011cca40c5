// What a world keeps of hops and parcels. None of it stays in memory between ticks.

/** A character is known by its id and its home, the world that it first left. */
export interface Character {
  playerId: string;
  home: string;
}

export interface Route extends Character {
  hop: number;
  fromWorld: string;
  toWorld: string;
}

export type HopKind = "left" | "arrived" | "voided" | "taken_back" | "retired" | "revived" | "learned" | "merged";

/** Those with which a character stops living here. */
export const ENDING_KINDS: readonly HopKind[] = ["left", "retired", "merged"];

/**
 * One thing that happened to a character here, or that this world was told. Records are only added, their numbers
 * never fall, and a character's last is all that the world knows of where it is. One that is not of a transfer
 * gives this world as `fromWorld`.
 */
export interface HopRecord extends Route {
  kind: HopKind;
  /** Whether the player with this id stood for this character afterwards, and not for a namesake. */
  ofPlayer: boolean;
  /** Of the ledger entries that moved its items. */
  transaction: number | null;
  /** The transfer's, on `left` and `arrived`. Both ends have the same. */
  digest: string | null;
  /** The rest of the transfer. A `retired` record has what the copy held as its cargo, and no name. */
  name: string | null;
  cargo: string | null;
}

/** Its `hop` is the one that took the character to `toWorld`. */
export interface ParcelAddress extends Route {
  parcelId: string;
}

/** Kept at both ends, which `fromWorld` tells apart. */
export interface ParcelRecord extends ParcelAddress {
  transaction: number | null;
  cargo: string;
}

/** What the commands of one tick need to know. */
export interface RecalledHops {
  worldId: string;
  /** The id of a restore that no fleet check has answered yet. */
  fence: string | null;
  /** Oldest first for each character, and ending with its last. Only one whose cargo may be needed has it. */
  records: HopRecord[];
  parcels: ParcelRecord[];
}

/** Where a character is after a record. A void leaves it to be taken back by its source. */
export const whereAfter = ({ kind, fromWorld, toWorld }: Pick<HopRecord, "kind" | "fromWorld" | "toWorld">): string =>
  kind === "voided" ? fromWorld : toWorld;
