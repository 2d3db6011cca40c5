import type { Snapshot, WorldEvent } from "@sexton/protocol";
import { ERROR_STATUSES, EVENT_STREAM } from "@sexton/protocol/plain";
import { createParser } from "eventsource-parser";
import { backOff } from "./backoff.ts";
import { SextonError } from "./error.ts";
import type { Transport } from "./transport.ts";

/** The whole live world, which replaces everything known so far. The events after its `seq` come next. */
export interface SnapshotUpdate extends Snapshot {
  type: "SNAPSHOT";
}

export type Update = WorldEvent | SnapshotUpdate;

export interface FollowOptions {
  /** The `seq` of the last event that was handled; 0 for the oldest kept. Without it, a snapshot comes first. */
  after?: number;
  /** Ends the iteration, without an error. */
  signal?: AbortSignal;
  /** How long a connection may be silent before it is taken for dead. The worker speaks every 15 s. Default 40 s. */
  silenceMs?: number;
}

const GONE = ERROR_STATUSES.cursor_gone;

/** Every event once and in order, through lost connections and restarts. It reads no faster than it is consumed. */
export async function* follow(
  transport: Transport,
  { after, signal, silenceMs = 40_000 }: FollowOptions,
  onRetry?: (error: SextonError) => void,
): AsyncGenerator<Update, void> {
  let cursor = after;
  let failures = 0;
  while (!signal?.aborted) {
    try {
      if (cursor === undefined) {
        const snapshot = await transport.json({ route: "GET /v1/snapshot", signal }, silenceMs);
        cursor = snapshot.seq;
        yield { type: "SNAPSHOT", ...snapshot };
      }
      const request = { query: { after: cursor }, headers: { accept: EVENT_STREAM }, signal };
      for await (const events of parseEvents(transport.text({ route: "GET /v1/events", ...request }, silenceMs))) {
        failures = 0;
        for (const event of events) {
          if (signal?.aborted) return;
          cursor = event.seq;
          yield event;
        }
      }
      throw new SextonError("unreachable", "The worker closed the event stream");
    } catch (error) {
      if (signal?.aborted) return;
      if (!(error instanceof SextonError) || !(error.transient || error.status === GONE)) throw error;
      if (error.status === GONE) cursor = undefined;
      onRetry?.(error);
      await backOff(++failures, error, signal);
    }
  }
}

/** The events that each chunk of the stream completes. */
async function* parseEvents(chunks: AsyncIterable<string>): AsyncGenerator<WorldEvent[]> {
  const events: WorldEvent[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
  for await (const chunk of chunks) {
    parser.feed(chunk);
    yield events.splice(0);
  }
}
