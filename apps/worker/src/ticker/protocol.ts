// The messages between the main thread and the ticker's.
import type { NewCheckpoint, RecountPosition, TickTiming } from "@sexton/db";
import type { CountsUpdate, HoursUpdate } from "@sexton/db/economy";
import type { KeyUse } from "@sexton/db/keys";
import type { AuditEntry, Fault, KeyChange, KeyVerb } from "@sexton/protocol";
import type { Caller, Catalog, Input } from "@sexton/sim";
import type { TickCounts } from "../metrics/tick-counts.ts";
import type { RetryOutcome } from "../retry-queue/index.ts";
import type { WorkerSettings } from "../settings.ts";

export interface TickerSetup {
  settings: Omit<WorkerSettings, "redisUrl" | "gameToken" | "staffToken">;
  catalog: Catalog;
}

/** These wait for a tick. A reload has no `catalogJson` if the manifests are unchanged. */
export type TickRequest =
  | { kind: "commands"; inputs: Input[]; work: number; caller: Caller; endTick: boolean }
  | { kind: "ticks"; count: number }
  | { kind: "reload"; catalogJson?: string; audit: AuditEntry };

export type TickerRequest =
  TickRequest | { kind: "retrySave"; playerId: string } | { kind: "changeKey"; verb: KeyVerb; change: KeyChange };

/** It is answered with a `reply` of the same `requestId`. */
export type Numbered<Request> = Request & { requestId: number };

export type ToTicker =
  | Numbered<TickerRequest>
  | { kind: "endTickEarly" }
  | { kind: "fault"; fault: Fault }
  | { kind: "retryEnded"; playerId: string; outcome: RetryOutcome; reason?: string }
  | { kind: "checkpoint"; checkpoint: NewCheckpoint }
  | { kind: "economyHours"; update: HoursUpdate }
  | { kind: "itemCounts"; update: CountsUpdate }
  | { kind: "recountPosition"; position: RecountPosition }
  | { kind: "keyUse"; use: KeyUse }
  | { kind: "stop" };

export interface TickReport {
  timing: TickTiming;
  counts: TickCounts;
  toRetry: string[];
  saveFailures: number;
  saveProblem?: string;
  unsavedPlayers: number;
  /** Commands that hit a bug in this tick, and were answered with `internal_error`. */
  brokenCommands: number;
  /** The first of those bugs, with its stack. */
  bug?: string;
}

export type FromTicker =
  | { kind: "loaded"; warnings: string[] }
  | { kind: "refused"; message: string }
  | { kind: "converting" }
  | { kind: "progress"; doing: string }
  /** `body` is the JSON of the HTTP answer. */
  | { kind: "reply"; requestId: number; body: string }
  | { kind: "failure"; requestId: number; problem: string }
  | { kind: "commitFailed"; tick: number; problem: string }
  | { kind: "committed" }
  | { kind: "keysChanged" }
  | { kind: "ticked"; report: TickReport }
  | { kind: "savedInSilence"; unsavedPlayers: number }
  | { kind: "upkeepFailed"; task: string; problem: string };
