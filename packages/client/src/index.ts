export type {
  Command,
  CommandOf,
  CommandType,
  DeathView,
  EventOf,
  EventType,
  GravestoneView,
  GroundItemView,
  PileView,
  PlayerView,
  Position,
  Refusal,
  RefusalCode,
  ResourceView,
  Result,
  Snapshot,
  Success,
  WorldEvent,
} from "@sexton/sim";
export {
  type AuditRecord,
  type CallOptions,
  type ClientOptions,
  createClient,
  type Fault,
  type SextonClient,
} from "./client.ts";
export { SextonError } from "./error.ts";
export type { FollowOptions, SnapshotUpdate, Update } from "./follow.ts";
export { Mirror } from "./mirror.ts";
export type { LedgerCheck, WorkerStatus } from "./status.ts";
export type { Tile } from "./tile.ts";
