// `sexton/client`. Every name here is a promise to users: add to the list with care, and never take from it.

export type {
  AuditRecord,
  Command,
  CommandOf,
  CommandType,
  DeathRules,
  DeathView,
  EquipmentSlot,
  ErrorCode,
  EventOf,
  EventType,
  Fault,
  GravestoneView,
  GroundItemView,
  HoldingsChange,
  ItemData,
  ItemStack,
  KeyChange,
  LedgerCheck,
  ManifestChanges,
  ManifestsReload,
  PileView,
  PlayerView,
  Position,
  Refusal,
  RefusalCode,
  ReloadRequest,
  ResourceView,
  Result,
  SlotChange,
  Snapshot,
  Success,
  WorkerKey,
  WorkerStatus,
  WorldEvent,
} from "@sexton/protocol";
export {
  type CallOptions,
  type ClientOptions,
  createClient,
  type HopOptions,
  type HopResult,
  type SextonClient,
} from "./client.ts";
export { SextonError } from "./error.ts";
export type { FollowOptions, SnapshotUpdate, Update } from "./follow.ts";
export { Mirror } from "./mirror.ts";
export type { PlayerSlots, SlottedItem } from "./slots.ts";
export type { Tile } from "./tile.ts";
