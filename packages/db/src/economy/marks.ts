// When an hour is marked. docs/investigations.md states both rules.
import type { LedgerEntry } from "@sexton/sim";
import type { Mark, Reward, Rows } from "./parts.ts";
import { Sums } from "./sums.ts";

export const HOURS_COMPARED = 24;
export const LEAST_HOURS_COMPARED = 12;
/** The usual rate is that of a busy hour, which allows for the time of day. Two freak hours don't raise it. */
const FREAK_HOURS = 2;
const LEAST_RATIO = 1.5;
const LEAST_DEVIATIONS = 4;
const LEAST_VALUE = 1000;
const MOST_MARKS = 20;

const TWICE_WITHIN_TICKS = 10;
const LEAST_PAID_ONCE = 3;
const MOST_PAYMENTS_WATCHED = 5000;

export interface Created {
  flows: Rows["flows"][];
  items: Rows["items"][];
}

type Rate = [subject: string, value: number, transactions: number];

function ratesOf({ flows, items }: Created) {
  const [sources, reasons] = [new Sums<Rate>(1), new Sums<Rate>(1)];
  for (const [direction, account, reason, value, transactions] of flows) {
    if (direction !== "created") continue;
    sources.add([account, value, transactions]);
    if (reason !== null) reasons.add([reason, value, transactions]);
  }
  const item = items.map(([itemId, created, , creations]): Rate => [itemId, created, creations]);
  return { source: sources.rows, reason: reasons.rows, item };
}

function isFarAbove(usual: number, [, value, transactions]: Rate): boolean {
  // The standard deviation of a sum of payments of this size that arrive at random.
  const payment = value / transactions;
  const deviation = Math.sqrt((usual + payment) * payment);
  return value >= LEAST_RATIO * usual && value - usual >= Math.max(LEAST_VALUE, LEAST_DEVIATIONS * deviation);
}

function markRates(hour: Created, earlier: readonly Created[]): Mark[] {
  const now = ratesOf(hour);
  const before = earlier.map((created) => ({
    rates: ratesOf(created),
    namesAll: created.flows.every(([, , reason]) => reason !== null),
  }));
  return (["source", "reason", "item"] as const).flatMap((kind) => {
    const history = before.map(({ rates, namesAll }) => ({
      values: new Map(rates[kind].map(([subject, value]) => [subject, value])),
      // An hour that couldn't name every reason says nothing of one that it lacks.
      ifAbsent: kind === "reason" && !namesAll ? [] : 0,
    }));
    return now[kind].flatMap((rate): Mark[] => {
      const [subject, value] = rate;
      const known = history.flatMap(({ values, ifAbsent }) => values.get(subject) ?? ifAbsent);
      const usual = known.sort((a, b) => b - a)[FREAK_HOURS] ?? 0;
      return known.length >= LEAST_HOURS_COMPARED && isFarAbove(usual, rate) ? [{ kind, subject, value, usual }] : [];
    });
  });
}

function markTwice([subject, itemId, , value, paid]: Reward): Mark[] {
  const twice = paid?.filter(([, , , times]) => times > 1) ?? [];
  const [playerId] = twice[0] ?? [];
  if (!paid || playerId === undefined || paid.length - twice.length < LEAST_PAID_ONCE) return [];
  const payments = paid.reduce((sum, [, , , times]) => sum + times, 0);
  return [{ kind: "twice", subject, itemId, playerId, value: value * payments, usual: value * paid.length }];
}

export const byExcess = (a: Mark, b: Mark) => b.value - b.usual - (a.value - a.usual);

export function marksOf(hour: Created, earlier: readonly Created[], rewards: readonly Reward[]): Mark[] {
  return [...rewards.flatMap(markTwice), ...markRates(hour, earlier)].sort(byExcess).slice(0, MOST_MARKS);
}

/** Who was granted each reward in an hour. A reward is a reason, an item and a quantity. */
export class Rewards {
  readonly #rewards: Map<string, Reward>;
  #watched = 0;

  constructor(rows: Reward[]) {
    this.#rewards = new Map(rows.map((row) => [JSON.stringify(row.slice(0, 3)), row]));
    for (const [, , , , paid] of rows) this.#watched += paid?.length ?? 1;
  }

  granted({ id, transaction = id, tick, reason, itemId, quantity, toId }: LedgerEntry, value: number): void {
    if (value < LEAST_VALUE) return;
    const key = JSON.stringify([reason, itemId, quantity]);
    const reward = this.#rewards.get(key) ?? [reason, itemId, quantity, value, []];
    const paid = reward[4];
    if (!paid) return;
    const earlier = paid.find(([playerId]) => playerId === toId);
    if (!earlier) {
      if (this.#watched >= MOST_PAYMENTS_WATCHED) return;
      this.#watched++;
      paid.push([toId, tick, transaction, 1]);
      this.#rewards.set(key, reward);
    } else if (tick - earlier[1] > TWICE_WITHIN_TICKS) {
      this.#watched -= paid.length - 1;
      reward[4] = null;
    } else if (transaction !== earlier[2]) {
      earlier[2] = transaction;
      earlier[3]++;
    }
  }

  get rows(): Reward[] {
    return [...this.#rewards.values()];
  }
}
