import { pruneStep } from "@sexton/db";
import { summarisedThrough } from "@sexton/db/economy";
import { msToTicks } from "@sexton/sim";
import { type Db, drainWal } from "@sexton/sqlite";
import type { Retention } from "../settings.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/** How long pruning rests once it has found nothing to do. */
const REST_TICKS = 20;
/** Leaves the thread free to take in the next tick's commands. */
const MAX_PRUNING_MS = 100;
/** A busy world rewrites many of the same pages each tick, and they are then copied once. */
const DRAIN_EVERY_TICKS = 4;

/** The writer's chores, done in the time between ticks. */
export class Upkeep {
  readonly #db: Db;
  readonly #retention: Retention;
  #pruneAtTick = 0;
  hasMoreToPrune = false;

  constructor(db: Db, retention: Retention) {
    this.#db = db;
    this.#retention = retention;
  }

  afterTick(tick: number, slackMs: number): void {
    if (tick % DRAIN_EVERY_TICKS === 0) drainWal(this.#db);
    else if (this.hasMoreToPrune || tick >= this.#pruneAtTick) this.prune(tick, Math.min(MAX_PRUNING_MS, slackMs / 2));
  }

  /** Always takes one step, so that a world with no slack at all doesn't also fill its disk. */
  prune(tick: number, budgetMs: number): void {
    // Set first, so that a step which throws isn't tried again at once.
    this.hasMoreToPrune = false;
    this.#pruneAtTick = tick + REST_TICKS;
    const until = performance.now() + budgetMs;
    const [logMs, ledgerMs] = [this.#retention.logDays * DAY_MS, this.#retention.ledgerDays * DAY_MS];
    const cutoffs = {
      logBeforeMs: Date.now() - logMs,
      logThroughTick: tick - msToTicks(logMs),
      ledgerBeforeMs: Date.now() - ledgerMs,
      ledgerThroughTick: tick - msToTicks(ledgerMs),
      ledgerThroughEntry: summarisedThrough(this.#db),
    };
    while (!this.hasMoreToPrune && pruneStep(this.#db, cutoffs)) this.hasMoreToPrune = performance.now() >= until;
  }
}
