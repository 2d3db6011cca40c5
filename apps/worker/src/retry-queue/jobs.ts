import { RETRY_DELAY_MS, RETRY_QUEUE_LIMIT, type RetryJob, type RetryJobState } from "./protocol.ts";
import type { JobData, Store } from "./store.ts";

/** In the order that a job passes through them, so that one which moves on mid-listing is still seen. */
const STATES: RetryJobState[] = ["delayed", "waiting", "active"];

export function playerIdOf(data: JobData): string {
  return JSON.parse(data.playerIdJson);
}

export async function listJobs({ queue }: Store): Promise<RetryJob[]> {
  if ((await queue.getJobCountByTypes(...STATES)) === 0) return [];
  const jobs = new Map<string | undefined, RetryJob>();
  for (const state of STATES) {
    for (const job of await queue.getJobs([state])) {
      // A job that finishes between BullMQ's reading of its id and of its data comes back as a hole.
      if (job?.data.playerIdJson) jobs.set(job.id, { playerId: playerIdOf(job.data), state, addedAtMs: job.timestamp });
    }
  }
  return [...jobs.values()];
}

/** BullMQ has no length limit, so this counts and then adds. Calls must not overlap. */
export async function enqueue(store: Store, playerIds: string[]): Promise<{ queued: string[]; overflowed: string[] }> {
  const jobs = await listJobs(store);
  // A job left by an earlier run serves as well as a new one, unless it has already begun.
  const served = new Set(jobs.filter((job) => job.state !== "active").map((job) => job.playerId));
  const unserved = playerIds.filter((playerId) => !served.has(playerId));
  const room = Math.max(0, RETRY_QUEUE_LIMIT - jobs.length);
  const added = unserved.slice(0, room);
  if (added.length > 0) {
    await store.queue.addBulk(
      added.map((playerId) => ({
        name: "save",
        data: { playerIdJson: JSON.stringify(playerId) },
        opts: { delay: RETRY_DELAY_MS },
      })),
    );
  }
  return {
    queued: [...playerIds.filter((playerId) => served.has(playerId)), ...added],
    overflowed: unserved.slice(room),
  };
}
