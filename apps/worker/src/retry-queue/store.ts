import type { Job, JobsOptions, QueueOptions, WorkerOptions } from "bullmq";
import { RETRY_QUEUE_LIMIT, type RetryJobState } from "./protocol.ts";

export const QUEUE_NAME = "persist-retry";

/** A player id as a JSON literal, since Postgres can't hold a NUL or half a surrogate pair, and an id can. */
export interface JobData {
  playerIdJson: string;
}

export type RunJob = (job: Pick<Job<JobData>, "data">) => Promise<void>;

/** BullMQ on one of its two backends, with a consumer already running. */
export interface Store {
  queue: {
    addBulk(jobs: { name: string; data: JobData; opts: JobsOptions }[]): Promise<unknown>;
    getJobCountByTypes(...states: RetryJobState[]): Promise<number>;
    getJobs(states: RetryJobState[]): Promise<Pick<Job<JobData>, "id" | "data" | "timestamp">[]>;
  };
  /** Rejects unless a job could be added now. A store that can fail while we leave it alone has one. */
  probe?(): Promise<void>;
  /** Called when the last job has gone. */
  tidy?(): Promise<void>;
  close?(): Promise<void>;
}

/** Nobody follows BullMQ's event stream, so keep it short. */
export const PRODUCER_OPTIONS = { streams: { events: { maxLen: 100 } } } satisfies Partial<QueueOptions>;

export const CONSUMER_OPTIONS = {
  // One slow save must not make the others late.
  concurrency: RETRY_QUEUE_LIMIT,
  // A job that a killed worker left active holds a place until its lock lapses and a check finds it.
  lockDuration: 10_000,
  stalledInterval: 5000,
  runRetryDelay: 1000,
  removeOnComplete: { count: 0 },
  removeOnFail: { count: 0 },
} satisfies Partial<WorkerOptions>;
