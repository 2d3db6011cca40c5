import type { DestructionCause } from "@sexton/protocol";
import { EQUIPMENT_SLOTS, type EquipmentSlot } from "@sexton/protocol";
import type { Parcel } from "../world/records.ts";

export type ContainerKind = `container:${string}`;

/** One of a player's own accounts. A worn item's account is named for its slot. */
export type HoldingKind = "inventory" | "delivery" | EquipmentSlot | ContainerKind;

/**
 * Where units can be. An account is a kind and an id: the player for a holding, the death for `lock` and
 * `kept`, the gravestone, the ground stack, or the name of a source or sink.
 */
export type AccountKind = HoldingKind | "lock" | "kept" | "gravestone" | "ground" | "source" | "sink";

/** Those that every player has. */
export const HOLDING_KINDS: readonly HoldingKind[] = ["inventory", "delivery", ...EQUIPMENT_SLOTS];
const holdingKinds: ReadonlySet<AccountKind> = new Set(HOLDING_KINDS);

export function isHoldingKind(kind: AccountKind): kind is HoldingKind {
  return holdingKinds.has(kind) || isContainerKind(kind);
}

export function slotOf(kind: HoldingKind): EquipmentSlot | undefined {
  return kind === "inventory" || kind === "delivery" || isContainerKind(kind) ? undefined : kind;
}

const CONTAINER_PREFIX = "container:";

export const containerKind = (name: string): ContainerKind => `${CONTAINER_PREFIX}${name}`;

export function isContainerKind(kind: AccountKind): kind is ContainerKind {
  return kind.startsWith(CONTAINER_PREFIX);
}

let lastNamed = { kind: "", name: "" };

/** A string that was just cut is slow to use as a key, and one move asks for the same name several times. */
function nameOf(kind: ContainerKind): string {
  if (kind !== lastNamed.kind) lastNamed = { kind, name: kind.slice(CONTAINER_PREFIX.length) };
  return lastNamed.name;
}

/** The account as commands and events name it: `inventory`, `equipment`, `delivery` or a container's name. */
export function containerOf(kind: HoldingKind): string {
  if (isContainerKind(kind)) return nameOf(kind);
  return slotOf(kind) ? "equipment" : kind;
}

export type SourceName =
  | "grant"
  | "exchange"
  | "spawn"
  | "loot"
  | "gather"
  | "recreated"
  | "minted"
  | "compensation"
  | "import"
  | "test"
  | "hop"
  | "parcel";
export type SinkName = "consumed" | "exchange" | "confiscated" | "hop" | "parcel" | DestructionCause;

/** Whether units came from another world or went to one, and so were neither created nor destroyed. */
export function crossesWorlds({ fromKind, fromId, toKind, toId }: LedgerEntry): boolean {
  const outside = fromKind === "source" ? fromId : toKind === "sink" && toId;
  return outside === "hop" || outside === "parcel";
}

/**
 * One movement of units. `stacked` says how they arrive. An entry from an account to itself moves nothing: it swaps
 * `fromSlot` and `toSlot`, or gives the unit `instanceId` its new `data`.
 */
export interface LedgerEntry extends Parcel {
  /** The entry's position in the ledger, rising from 1. */
  id: number;
  tick: number;
  timeMs: number;
  fromKind: AccountKind;
  fromId: string;
  toKind: AccountKind;
  toId: string;
  reason: string;
  deathId: string | null;
  /** The tile of the ground stack that the units left or reached. */
  tileKey: string | null;
  /** The id of the first entry of the command or timer that made it. Entries of the first release have none. */
  transaction?: number;
  /** Set where the command named a slot. Otherwise the earliest units leave, and arrivals take the lowest free slots. */
  fromSlot?: number;
  toSlot?: number;
  /** On the minting of a copy of a unit with an id: the original's. */
  copyOf?: string;
  /** On a reclaim: the transaction of the restore that it undoes. */
  undoes?: number;
}
