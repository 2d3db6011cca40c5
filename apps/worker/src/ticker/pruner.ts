import { type Db, pruneStep } from "@sexton/db";
import type { Retention } from "../settings.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const REST_TICKS = 20;
/** Leaves the thread free to take in the next tick's commands. */
const MAX_SPELL_MS = 100;

/** Prunes history in the time between ticks. */
export class Pruner {
  readonly #db: Db;
  readonly #retention: Retention;
  #ticksToRest = 0;

  constructor(db: Db, retention: Retention) {
    this.#db = db;
    this.#retention = retention;
  }

  /** Always takes one step, so that a world with no slack at all doesn't also fill its disk. */
  afterTick(slackMs: number): void {
    if (this.#ticksToRest-- > 0) return;
    const until = performance.now() + Math.min(MAX_SPELL_MS, slackMs / 2);
    const cutoffs = {
      logBeforeMs: Date.now() - this.#retention.logDays * DAY_MS,
      ledgerBeforeMs: Date.now() - this.#retention.ledgerDays * DAY_MS,
    };
    this.#ticksToRest = REST_TICKS;
    while (pruneStep(this.#db, cutoffs)) {
      if (performance.now() < until) continue;
      this.#ticksToRest = 0;
      return;
    }
  }
}
