const NOTHING: readonly never[] = [];

/**
 * The most work that one kind of timer does in a tick, in stacks moved or events sent. The rest carries over, in order,
 * so that a whole ground expiring at once delays some of its stacks and not the world.
 */
export const MAX_TIMER_WORK = 16_384;

/** Records by the tick at which they fall due, so that a tick costs what is due and not what exists. */
export class Timers<T> {
  readonly #byTick = new Map<number, Set<T>>();
  readonly #order: (a: T, b: T) => number;
  readonly #workOf: (record: T) => number;
  /** Nothing is due before this tick. */
  #fromTick = Number.POSITIVE_INFINITY;

  /** Firing follows `order`, not the order of adding, which a world loaded from storage would not share. */
  constructor(order: (a: T, b: T) => number, workOf: (record: T) => number = () => 1) {
    this.#order = order;
    this.#workOf = workOf;
  }

  add(tick: number | null, record: T): void {
    if (tick === null) return;
    if (tick < this.#fromTick) this.#fromTick = tick;
    const due = this.#byTick.get(tick);
    if (due) due.add(record);
    else this.#byTick.set(tick, new Set([record]));
  }

  cancel(tick: number | null, record: T): void {
    if (tick === null) return;
    const due = this.#byTick.get(tick);
    if (due?.delete(record) && due.size === 0) this.#byTick.delete(tick);
  }

  /** What is due by `now`, longest overdue first, up to a tick's work. */
  takeDue(now: number): readonly T[] {
    const isBehind = this.#fromTick < now;
    this.#fromTick = now + 1;
    if (!isBehind && !this.#byTick.has(now)) return NOTHING;

    const ticks = isBehind ? [...this.#byTick.keys()].filter((tick) => tick <= now) : [now];
    const taken: T[] = [];
    let work = 0;
    for (const tick of ticks.sort((a, b) => a - b)) {
      for (const record of [...(this.#byTick.get(tick) ?? [])].sort(this.#order)) {
        if (work >= MAX_TIMER_WORK) {
          this.#fromTick = tick;
          return taken;
        }
        work += this.#workOf(record);
        this.cancel(tick, record);
        taken.push(record);
      }
    }
    return taken;
  }
}
