import { statfsSync, statSync } from "node:fs";
import type { LedgerCheck, WorkerStatus } from "@sexton/client";
import { type Db, dataFiles, readMeta } from "@sexton/db";
import { RETRY_QUEUE_LIMIT, type RetryQueue } from "./retry-queue/index.ts";
import type { WorkerSettings } from "./settings.ts";
import type { TickerLink } from "./ticker/ticker-link.ts";

/** More than three ticks. */
const STALLED_AFTER_MS = 2000;

/** What the main thread knows of the worker's state. It never asks the ticker, so it answers while that is stuck. */
export class Health {
  stopping = false;
  commandsWaiting = 0;
  ledgerCheck: LedgerCheck | null = null;
  readonly #settings: WorkerSettings;
  readonly #db: Db;
  readonly #queue: RetryQueue;
  readonly #startedAtMs = Date.now();
  #commitProblem: string | undefined;
  #progressAt = performance.now();
  #lastTickAtMs: number | null = null;
  #lastCommandAtMs: number | null = null;
  #unsavedPlayers = 0;

  constructor(settings: WorkerSettings, db: Db, ticker: TickerLink, queue: RetryQueue) {
    this.#settings = settings;
    this.#db = db;
    this.#queue = queue;
    ticker.on("commitFailed", ({ tick, problem }) => {
      this.#commitProblem = `Tick ${tick} can't be committed: ${problem}. The world holds still until it can`;
    });
    ticker.on("committed", () => {
      this.#commitProblem = undefined;
      this.#progressAt = performance.now();
    });
    ticker.on("ticked", ({ report }) => {
      this.#lastTickAtMs = Date.now();
      if (report.counts.heardFromGame) this.#lastCommandAtMs = report.timing.timeMs;
      this.#unsavedPlayers = report.unsavedPlayers;
    });
  }

  /** Call with the size of a request as it is queued, and with minus that as it is answered. */
  addWaiting(commands: number): void {
    // A manual clock is idle, not stalled, until it is asked for a tick.
    if (this.commandsWaiting === 0 && this.#settings.clock === "manual") this.#progressAt = performance.now();
    this.commandsWaiting += commands;
  }

  /** Why the worker is not ready, if it isn't. */
  get problem(): string | undefined {
    if (this.stopping) return "The worker is stopping";
    if (this.#commitProblem) return this.#commitProblem;
    const quietMs = performance.now() - this.#progressAt;
    const expected = this.#settings.clock === "realtime" || this.commandsWaiting > 0;
    return expected && quietMs > STALLED_AFTER_MS
      ? `Ticks are stalled: none has ended for ${(quietMs / 1000).toFixed(1)} s`
      : undefined;
  }

  status(): WorkerStatus {
    const { worldId, demo, tick } = readMeta(this.#db);
    const { clock, allowFaults, dataDir } = this.#settings;
    const file = dataFiles(dataDir).world;
    const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    const disk = statfsSync(dataDir);
    return {
      worldId,
      demo,
      clock,
      faultsAllowed: allowFaults,
      nowMs: Date.now(),
      startedAtMs: this.#startedAtMs,
      problem: this.problem ?? null,
      tick,
      lastTickAtMs: this.#lastTickAtMs,
      lastCommandAtMs: this.#lastCommandAtMs,
      commandsWaiting: this.commandsWaiting,
      unsavedPlayers: this.#unsavedPlayers,
      retryQueue: { ...this.#queue.status(), limit: RETRY_QUEUE_LIMIT },
      ledgerCheck: this.ledgerCheck,
      databaseBytes: sizeOf(file) + sizeOf(`${file}-wal`),
      diskFreeBytes: disk.bavail * disk.bsize,
    };
  }
}
