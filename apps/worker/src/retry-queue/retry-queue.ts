import { unescape as percentDecode } from "node:querystring";
import type { Logger } from "pino";
import { type FromThread, messageOf, type RetryJob, type StoreSettings, type ToThread } from "./protocol.ts";
import { Supervisor } from "./supervisor.ts";

export type RetryOutcome = "succeeded" | "failed" | "full" | "unavailable";

export interface RetryQueueOptions {
  worldId: string;
  /** Without one, the queue runs on embedded PGlite in `storeDir`. */
  redisUrl?: string;
  storeDir: string;
  log: Logger;
  /** Rejects on failure. Must be idempotent: a job left by an earlier run calls it too, with no outcome. */
  save(playerId: string): Promise<void>;
  /** Called once for each offered player, and never from inside `offer`. */
  onOutcome(playerId: string, outcome: RetryOutcome, reason?: string): void;
}

export interface RetryQueueStatus {
  backend: StoreSettings["backend"];
  up: boolean;
  depth: number;
  jobs: RetryJob[];
}

export interface RetryQueue {
  /** Takes one tick's failed saves. A player who still awaits an outcome keeps the job they have. */
  offer(playerIds: string[]): void;
  /** As last reported by the queue's thread, which is about once a second. */
  status(): RetryQueueStatus;
  /** Whoever still awaits an outcome gets `unavailable`. */
  stop(): Promise<void>;
}

export function startRetryQueue(options: RetryQueueOptions): RetryQueue {
  return new SupervisedRetryQueue(options);
}

/** A job is due after 600 ms. One that has not finished in this many seconds never will. */
const JOB_PATIENCE_BEATS = 30;

/** An offered player who awaits an outcome. */
interface Retry {
  playerId: string;
  stage: "offered" | "queued" | "saving";
  beatsWaited: number;
}

/** Outcomes are decided here rather than on the thread, so that each is given once however the thread ends. */
class SupervisedRetryQueue implements RetryQueue {
  private readonly backend: StoreSettings["backend"];
  private readonly supervisor: Supervisor;
  private readonly retries = new Map<string, Retry>();
  private offersAwaitingStart: string[][] = [];
  private jobs: RetryJob[] = [];
  private up = false;
  private outage: string | undefined;
  private stopped = false;

  constructor(private readonly options: RetryQueueOptions) {
    const { redisUrl, worldId, storeDir } = options;
    const settings: StoreSettings = redisUrl
      ? { backend: "redis", url: redisUrl, worldId }
      : { backend: "pglite", dir: storeDir };
    this.backend = settings.backend;
    this.supervisor = new Supervisor(settings, {
      onMessage: (message, reply) => this.receive(message, reply),
      onFailure: (reason) => this.goDown(reason),
      onBeat: () => this.endOverdueRetries(),
    });
  }

  offer(offered: string[]): void {
    const playerIds = [...new Set(offered)].filter((playerId) => !this.retries.has(playerId));
    if (playerIds.length === 0) return;
    for (const playerId of playerIds) this.retries.set(playerId, { playerId, stage: "offered", beatsWaited: 0 });
    // PGlite is back within seconds or fails again. Redis may be away for hours.
    const refusal = this.backend === "redis" || this.stopped ? this.outage : undefined;
    if (this.up) this.supervisor.send({ type: "offer", playerIds });
    else if (refusal !== undefined) queueMicrotask(() => this.abandonRetries(refusal));
    else this.offersAwaitingStart.push(playerIds);
  }

  status(): RetryQueueStatus {
    return { backend: this.backend, up: this.up, depth: this.jobs.length, jobs: this.jobs };
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.up = false;
    this.outage = "The worker is stopping";
    for (const retry of [...this.retries.values()]) this.settle(retry, "unavailable", this.outage);
    await this.supervisor.stop();
  }

  private receive(message: FromThread, reply: (message: ToThread) => void): void {
    switch (message.type) {
      case "unreachable":
        this.goDown(message.reason);
        break;
      case "jobs":
        this.takeListing(message.jobs);
        break;
      case "enqueued":
        for (const retry of this.stillOffered(message.queued)) retry.stage = "queued";
        for (const retry of this.stillOffered(message.overflowed)) this.settle(retry, "full", "The queue is full");
        break;
      case "save":
        void this.runSave(message.playerId).then(() => reply({ type: "saved", callId: message.callId }));
    }
  }

  private stillOffered(playerIds: string[]): Retry[] {
    return playerIds.flatMap((id) => this.retries.get(id) ?? []).filter((retry) => retry.stage === "offered");
  }

  private takeListing(jobs: RetryJob[]): void {
    this.jobs = jobs;
    if (!this.up) this.comeUp();
    const listed = new Set(jobs.map((job) => job.playerId));
    for (const retry of this.retries.values()) {
      if (retry.stage === "queued" && !listed.has(retry.playerId)) {
        this.settle(retry, "unavailable", "The job vanished from the queue");
      }
    }
  }

  private async runSave(playerId: string): Promise<void> {
    const awaited = this.retries.get(playerId);
    const retry = awaited?.stage === "saving" ? undefined : awaited;
    if (retry) retry.stage = "saving";
    try {
      await this.options.save(playerId);
      if (retry) this.settle(retry, "succeeded");
    } catch (error) {
      if (retry) this.settle(retry, "failed", messageOf(error));
    }
  }

  private endOverdueRetries(): void {
    for (const retry of [...this.retries.values()]) {
      // While the thread starts, the supervisor's own patience bounds the wait.
      if ((!this.up && retry.stage !== "saving") || ++retry.beatsWaited < JOB_PATIENCE_BEATS) continue;
      if (retry.stage === "saving") this.settle(retry, "failed", "The save did not finish");
      else this.supervisor.replace("The queue stopped running its jobs");
    }
  }

  private comeUp(): void {
    this.options.log.info({ backend: this.backend }, `The retry queue is ${this.outage === undefined ? "up" : "back"}`);
    this.up = true;
    this.outage = undefined;
    for (const playerIds of this.offersAwaitingStart.splice(0)) this.supervisor.send({ type: "offer", playerIds });
  }

  private goDown(cause: string): void {
    const reason = withoutPassword(cause, this.options.redisUrl);
    if (this.outage === undefined) this.options.log.warn({ backend: this.backend, reason }, "The retry queue is down");
    this.up = false;
    this.outage = reason;
    this.jobs = [];
    this.abandonRetries(reason);
  }

  /** A save that has begun runs on this thread, so it still gets its true outcome. */
  private abandonRetries(reason: string): void {
    this.offersAwaitingStart = [];
    for (const retry of [...this.retries.values()]) {
      if (retry.stage !== "saving") this.settle(retry, "unavailable", reason);
    }
  }

  private settle(retry: Retry, outcome: RetryOutcome, reason?: string): void {
    if (this.retries.get(retry.playerId) !== retry) return;
    this.retries.delete(retry.playerId);
    try {
      this.options.onOutcome(retry.playerId, outcome, reason);
    } catch (error) {
      this.options.log.error({ err: error, playerId: retry.playerId, outcome }, "Could not record a retry's outcome");
    }
  }
}

/** Redis quotes the arguments of a command that it doesn't know, and AUTH can be one. */
function withoutPassword(text: string, redisUrl: string | undefined): string {
  if (redisUrl === undefined) return text;
  const password = URL.canParse(redisUrl) ? new URL(redisUrl).password : "";
  const secrets = [redisUrl, password, percentDecode(password)].filter((secret) => secret !== "");
  return secrets.reduce((cleaned, secret) => cleaned.replaceAll(secret, "***"), text);
}
