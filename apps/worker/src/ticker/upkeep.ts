import { type Db, drainWal, pruneStep } from "@sexton/db";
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

  constructor(db: Db, retention: Retention) {
    this.#db = db;
    this.#retention = retention;
  }

  afterTick(tick: number, slackMs: number): void {
    if (tick % DRAIN_EVERY_TICKS === 0) drainWal(this.#db);
    else if (tick >= this.#pruneAtTick) {
      // Set first, so that a step which throws isn't tried again at every tick.
      this.#pruneAtTick = tick + REST_TICKS;
      if (this.#prune(Math.min(MAX_PRUNING_MS, slackMs / 2)) === "more to do") this.#pruneAtTick = tick + 1;
    }
  }

  /** Always takes one step, so that a world with no slack at all doesn't also fill its disk. */
  #prune(budgetMs: number): "done" | "more to do" {
    const until = performance.now() + budgetMs;
    const cutoffs = {
      logBeforeMs: Date.now() - this.#retention.logDays * DAY_MS,
      ledgerBeforeMs: Date.now() - this.#retention.ledgerDays * DAY_MS,
    };
    while (pruneStep(this.#db, cutoffs)) if (performance.now() >= until) return "more to do";
    return "done";
  }
}
