import { EQUIPMENT_SLOTS, type EquipmentSlot } from "../catalog/catalog.ts";
import type { DestructionCause, Parcel } from "../world/records.ts";

/** One of a player's own accounts. A worn item's account is named for its slot. */
export type HoldingKind = "inventory" | "delivery" | EquipmentSlot;

/**
 * Where units can be. An account is a kind and an id: the player for a holding, the death for `lock` and
 * `kept`, the gravestone, the ground stack, or the name of a source or sink.
 */
export type AccountKind = HoldingKind | "lock" | "kept" | "gravestone" | "ground" | "source" | "sink";

export const HOLDING_KINDS: readonly HoldingKind[] = ["inventory", "delivery", ...EQUIPMENT_SLOTS];
const holdingKinds: ReadonlySet<AccountKind> = new Set(HOLDING_KINDS);

export function isHoldingKind(kind: AccountKind): kind is HoldingKind {
  return holdingKinds.has(kind);
}

export function slotOf(kind: HoldingKind): EquipmentSlot | undefined {
  return kind === "inventory" || kind === "delivery" ? undefined : kind;
}

export type SourceName =
  "grant" | "exchange" | "spawn" | "loot" | "gather" | "recreated" | "minted" | "compensation" | "test";
export type SinkName = "consumed" | "exchange" | DestructionCause;

/** One movement of units. `stacked` says how they arrive. */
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
}
