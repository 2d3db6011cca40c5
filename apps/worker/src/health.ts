import { statfsSync, statSync } from "node:fs";
import { readMeta } from "@sexton/db";
import type { LedgerCheck, WorkerStatus } from "@sexton/protocol";
import { type Db, dataFiles } from "@sexton/sqlite";
import type { DiskGrowth } from "./disk/growth.ts";
import { RETRY_QUEUE_LIMIT, type RetryQueue } from "./retry-queue/index.ts";
import type { WorkerSettings } from "./settings.ts";
import { QUIET_MS } from "./ticker/clock.ts";
import type { TickerLink } from "./ticker/ticker-link.ts";

/** What the main thread knows of the worker's state. It never asks the ticker, so it answers while that is stuck. */
export class Health {
  stopping = false;
  commandsWaiting = 0;
  ledgerCheck: LedgerCheck | null = null;
  readonly #settings: WorkerSettings;
  readonly #db: Db;
  readonly #queue: RetryQueue;
  readonly #growth: DiskGrowth;
  readonly #startedAtMs = Date.now();
  #commitProblem: string | undefined;
  #progressAt = performance.now();
  #lastTickAtMs: number | null = null;
  #lastCommandAtMs: number | null = null;
  #unsavedPlayers = 0;
  /** When each tick that a request has asked for is due. */
  readonly #expected = new Set<{ dueAt: number; byGame: boolean }>();
  #gameHeardAt = performance.now();

  constructor(settings: WorkerSettings, db: Db, ticker: TickerLink, queue: RetryQueue, growth: DiskGrowth) {
    this.#settings = settings;
    this.#db = db;
    this.#queue = queue;
    this.#growth = growth;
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
    ticker.on("savedInSilence", ({ unsavedPlayers }) => {
      this.#unsavedPlayers = unsavedPlayers;
    });
  }

  /** A clock that others drive is idle, not stalled, until a tick is due. Call what this gives once that tick is over. */
  expectTick(inMs: number, byGame: boolean): () => void {
    const tick = { dueAt: performance.now() + inMs, byGame };
    this.#expected.add(tick);
    return () => {
      this.#expected.delete(tick);
      if (byGame) this.#gameHeardAt = performance.now();
    };
  }

  /** Why the worker is not ready, if it isn't. */
  get problem(): string | undefined {
    if (this.stopping) return "The worker is stopping";
    if (this.#commitProblem) return this.#commitProblem;
    const dueAt = this.#settings.clock === "realtime" ? 0 : Math.min(...[...this.#expected].map((tick) => tick.dueAt));
    const overdueMs = performance.now() - Math.max(this.#progressAt, dueAt);
    return overdueMs > QUIET_MS
      ? `Ticks are stalled: none has ended for ${(overdueMs / 1000).toFixed(1)} s`
      : undefined;
  }

  /** A game that waits for its tick to end is not silent, however long that takes. */
  get #gameSilentSinceMs(): number | null {
    if (this.#settings.clock !== "game" || [...this.#expected].some(({ byGame }) => byGame)) return null;
    const silentMs = performance.now() - this.#gameHeardAt;
    return silentMs > QUIET_MS ? Math.round(Date.now() - silentMs) : null;
  }

  status(): WorkerStatus {
    const { worldId, demo, tick } = readMeta(this.#db);
    const { clock, allowFaults, dataDir } = this.#settings;
    const file = dataFiles(dataDir).world;
    const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    const disk = statfsSync(dataDir);
    const diskFreeBytes = disk.bavail * disk.bsize;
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
      gameSilentSinceMs: this.#gameSilentSinceMs,
      commandsWaiting: this.commandsWaiting,
      unsavedPlayers: this.#unsavedPlayers,
      retryQueue: { ...this.#queue.status(), limit: RETRY_QUEUE_LIMIT },
      ledgerCheck: this.ledgerCheck,
      databaseBytes: sizeOf(file) + sizeOf(`${file}-wal`),
      diskFreeBytes,
      diskForecast: this.#growth.forecast(diskFreeBytes),
    };
  }
}
