// What the fleet check finds, as plain JSON.
import type { MissingWorld } from "./world-error.ts";

export interface Character {
  playerId: string;
  /** The world that it first left. */
  home: string;
}

/** Who a staff command is put down to. */
export interface Author {
  actor: string;
  reason: string;
  ticket?: string;
}

/** The last that one world knows of a character. */
export interface Sighting {
  worldId: string;
  /** 0 for a copy that never left. */
  hop: number;
  /** `merged`: it ended here, when a namesake arrived and took over its items. */
  status: "here" | "away" | "merged";
  /** Where this world takes it to be. */
  toWorld: string;
}

export interface CharacterFinding extends Character {
  /** `two`: a stale copy lives somewhere. `none`: it lives nowhere. `tie`: worlds disagree about one hop. */
  kind: "two" | "none" | "tie";
  /** The highest that any world knows. */
  hop: number;
  sightings: Sighting[];
  /** What is wrong, as a sentence. */
  problem: string;
  /** What a mend will do, or else what an admin must. */
  remedy: string;
  mendable: boolean;
  /** The worlds that `settleTie` can keep. Empty unless it is for an admin to choose. */
  choices: string[];
}

export interface Units {
  itemId: string;
  quantity: number;
  instanceId?: string;
}

export interface ItemDifference {
  itemId: string;
  instanceId?: string;
  /** More than in the transfer: it had been used up or given away, and whoever got it here has lost it again. */
  inCopy: number;
  /** More than in the copy: it was gained after the backup, and whoever gave it here has it again. */
  inTransfer: number;
}

/** A stale copy, retired or about to be, against the transfer with which the character left that world. */
export interface CopyDifference extends Character {
  worldId: string;
  /** Null until it is retired. */
  retiredAtMs: number | null;
  /** Null if no world keeps the transfer. Every item of the copy is then listed. */
  transferHop: number | null;
  items: ItemDifference[];
}

export interface DuplicateInstance {
  instanceId: string;
  itemId: string;
  /** `holder` is the id of a player, a death, a gravestone or a ground stack, as the account's `kind` says. */
  places: { worldId: string; kind: string; holder: string }[];
}

export interface ParcelFinding {
  /**
   * `not_arrived`: it was sent, and a mend delivers it. `forgotten_by_source` and `forgotten_by_destination`: a restored
   * world no longer knows it, and a mend has that world record it without giving anything twice.
   */
  kind: "not_arrived" | "forgotten_by_source" | "forgotten_by_destination";
  parcelId: string;
  playerId: string;
  fromWorld: string;
  toWorld: string;
  items: Units[];
}

/** A restored world, which refuses the game's hops. */
export interface FencedWorld {
  worldId: string;
  restoreId: string;
  restoredAtMs: number;
}

export interface FleetReport {
  /** Every world answered, no world is fenced, and there is no finding about a character or a parcel. */
  ok: boolean;
  /** Without a world's reader nothing can be judged, and the lists below are empty. Without its worker, nothing is mended. */
  missing: MissingWorld[];
  fenced: FencedWorld[];
  /** How many have ever hopped. */
  characters: number;
  findings: CharacterFinding[];
  parcels: ParcelFinding[];
  /** For staff to look into: no mend can put these two right. */
  differences: CopyDifference[];
  duplicates: DuplicateInstance[];
}

export interface MendReport {
  before: FleetReport;
  /** What was done, and what was refused or held back, each as a sentence. */
  done: string[];
  left: string[];
  /** The worlds that take the game's hops again. */
  lifted: string[];
  after: FleetReport;
}

export interface Whereabouts extends Character {
  /** `between`: it has left one world and not arrived in the next. `merged`: see `Sighting`. `unknown`: it left for a world that gave no answer. */
  state: "unknown" | "in" | "between" | "merged" | "two" | "none" | "tie";
  /** The destination of the highest hop. */
  worldId: string;
  /** While it is between worlds: the one that can take it back. */
  fromWorld: string | null;
  hop: number;
  sightings: Sighting[];
}

export type CallBackOutcome =
  | { outcome: "called_back" }
  /** Nothing is lost meanwhile. Ask again later. */
  | { outcome: "waiting"; message: string }
  /** The destination is not in the worlds file. Ask again with `confirmNoSuchWorld`. */
  | { outcome: "unknown_world"; toWorld: string; message: string }
  | { outcome: "refused"; message: string };

export interface CarriedParcels {
  carried: number;
  /** Deliveries and parcels that can't go on yet. */
  waiting: number;
  missing: MissingWorld[];
}
