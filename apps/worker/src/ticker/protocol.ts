// The messages between the main thread and the ticker's.
import type { NewCheckpoint, TickTiming } from "@sexton/db";
import type { Catalog, Input } from "@sexton/sim";
import type { Fault } from "../engine/faults.ts";
import type { TickCounts } from "../metrics/tick-counts.ts";
import type { RetryOutcome } from "../retry-queue/index.ts";
import type { WorkerSettings } from "../settings.ts";

export interface TickerSetup {
  settings: Omit<WorkerSettings, "redisUrl" | "gameToken" | "staffToken">;
  catalog: Catalog;
}

/** These are answered with a `reply` of the same `requestId`. */
export type TickerRequest =
  { kind: "commands"; inputs: Input[] } | { kind: "ticks"; count: number } | { kind: "retrySave"; playerId: string };

export type ToTicker =
  | (TickerRequest & { requestId: number })
  | { kind: "fault"; fault: Fault }
  | { kind: "retryEnded"; playerId: string; outcome: RetryOutcome; reason?: string }
  | { kind: "checkpoint"; checkpoint: NewCheckpoint }
  | { kind: "stop" };

export interface TickReport {
  timing: TickTiming;
  counts: TickCounts;
  toRetry: string[];
  saveFailures: number;
  saveProblem?: string;
  unsavedPlayers: number;
}

export type FromTicker =
  | { kind: "loaded"; warnings: string[] }
  | { kind: "refused"; message: string }
  | { kind: "progress"; doing: string }
  /** `body` is the JSON of the HTTP answer. */
  | { kind: "reply"; requestId: number; body: string }
  | { kind: "failure"; requestId: number; problem: string }
  | { kind: "commitFailed"; tick: number; problem: string }
  | { kind: "committed" }
  | { kind: "ticked"; report: TickReport }
  | { kind: "upkeepFailed"; task: string; problem: string };
