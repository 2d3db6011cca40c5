const NOTHING: readonly never[] = [];

/** Records by the tick at which they fall due, so that a tick costs what is due and not what exists. */
export class Timers<T> {
  readonly #byTick = new Map<number, Set<T>>();
  readonly #order: (a: T, b: T) => number;

  /** Firing follows `order`, not the order of adding, which a world loaded from storage would not share. */
  constructor(order: (a: T, b: T) => number) {
    this.#order = order;
  }

  add(tick: number | null, record: T): void {
    if (tick === null) return;
    const due = this.#byTick.get(tick);
    if (due) due.add(record);
    else this.#byTick.set(tick, new Set([record]));
  }

  cancel(tick: number | null, record: T): void {
    if (tick === null) return;
    const due = this.#byTick.get(tick);
    if (due?.delete(record) && due.size === 0) this.#byTick.delete(tick);
  }

  takeDue(tick: number): readonly T[] {
    const due = this.#byTick.get(tick);
    if (!due) return NOTHING;
    this.#byTick.delete(tick);
    return [...due].sort(this.#order);
  }
}
