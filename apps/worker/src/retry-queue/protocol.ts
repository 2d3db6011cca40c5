export const RETRY_QUEUE_LIMIT = 100;

/** One tick: long enough for a passing fault to clear. */
export const RETRY_DELAY_MS = 600;

/** How often the thread reports, and how often its supervisor checks that it has. */
export const BEAT_MS = 1000;

export type RetryJobState = "delayed" | "waiting" | "active";

export interface RetryJob {
  playerId: string;
  state: RetryJobState;
  addedAtMs: number;
}

export type StoreSettings = { backend: "redis"; url: string; worldId: string } | { backend: "pglite"; dir: string };

export type ThreadData = StoreSettings & { afterFailure: boolean };

export type ToThread = { type: "offer"; playerIds: string[] } | { type: "saved"; callId: number } | { type: "stop" };

export type FromThread =
  | { type: "unreachable"; reason: string }
  | { type: "jobs"; jobs: RetryJob[] }
  | { type: "enqueued"; queued: string[]; overflowed: string[] }
  | { type: "save"; callId: number; playerId: string };

export function messageOf(error: unknown): string {
  // A host with several addresses fails with one error for each, and no message of its own.
  if (error instanceof AggregateError && error.errors.length > 0) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
