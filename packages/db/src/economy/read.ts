// What the Economy and Item pages read of the hourly summaries.
import type { Db } from "@sexton/sqlite";
import type { Direction } from "./flows.ts";
import { activeHoursBefore } from "./fold.ts";
import { largestGains } from "./gains.ts";
import { byExcess, LEAST_HOURS_COMPARED } from "./marks.ts";
import { HOUR_MS, hourOf, type Reason, readPart, unitsPartOf } from "./parts.ts";

const MOST_LISTED = { reasons: 25, marks: 50 };

/** So many whole hours, of which the last holds `untilMs`. */
export interface Period {
  untilMs: number;
  hours: number;
}

const hoursOf = ({ untilMs, hours }: Period) =>
  Array.from({ length: hours }, (_, at) => hourOf(untilMs) - hours + 1 + at);

type Flow = [direction: Direction, account: string, reason: Reason, amount: number];

function summariseFlows(hours: number[], flowsIn: (hour: number) => Flow[]) {
  const series = new Map<string, { direction: Direction; account: string; total: number; byHour: number[] }>();
  const reasons = new Map<string, { direction: Direction; account: string; reason: Reason; total: number }>();
  hours.forEach((hour, at) => {
    for (const [direction, account, reason, amount] of flowsIn(hour)) {
      const key = `${direction} ${account}`;
      const line = series.get(key) ?? { direction, account, total: 0, byHour: hours.map(() => 0) };
      series.set(key, line);
      line.total += amount;
      line.byHour[at] = (line.byHour[at] ?? 0) + amount;
      const reasonKey = reason === null ? key : `${key} ${reason}`;
      const row = reasons.get(reasonKey) ?? { direction, account, reason, total: 0 };
      reasons.set(reasonKey, row);
      row.total += amount;
    }
  });
  const largestFirst = <Row extends { total: number }>(rows: Iterable<Row>) =>
    [...rows].sort((a, b) => b.total - a.total);
  const fromMs = (hours[0] ?? 0) * HOUR_MS;
  return {
    fromMs,
    /** The last millisecond of the last hour. */
    toMs: fromMs + hours.length * HOUR_MS - 1,
    series: largestFirst(series.values()),
    reasons: largestFirst(reasons.values()).slice(0, MOST_LISTED.reasons),
    reasonCount: reasons.size,
  };
}

export type Flows = ReturnType<typeof summariseFlows>;

function marksIn(db: Db, hours: number[]) {
  return hours.flatMap((hour) => readPart(db, hour, "marks").map((mark) => ({ ...mark, hourMs: hour * HOUR_MS })));
}

/** In value. */
export function readEconomy(db: Db, period: Period) {
  const hours = hoursOf(period);
  const items = largestGains(db, hours, "items");
  const players = largestGains(db, hours, "players");
  const marks = marksIn(db, hours).sort(byExcess);
  return {
    flows: summariseFlows(hours, (hour) => readPart(db, hour, "flows").map((row) => row.slice(0, 4) as Flow)),
    items: items.map(([itemId, created, destroyed]) => ({ itemId, created, destroyed })),
    players: players.map(([playerId, gained, created]) => ({ playerId, gained, created })),
    marks: marks.slice(0, MOST_LISTED.marks),
    markCount: marks.length,
    markedHoursMs: [...new Set(marks.map(({ hourMs }) => hourMs))],
    /** How many more hours of play it takes to know what is usual. */
    hoursToLearn: Math.max(0, LEAST_HOURS_COMPARED - activeHoursBefore(db, hourOf(period.untilMs)).length),
  };
}

/** In units. */
export function readItemFlows(db: Db, itemId: string, period: Period) {
  const hours = hoursOf(period);
  const flowsIn = (hour: number) =>
    readPart(db, hour, unitsPartOf(itemId))
      .filter(([id]) => id === itemId)
      .map(([, ...flow]) => flow);
  const marks = marksIn(db, hours).filter((mark) => (mark.kind === "item" ? mark.subject : mark.itemId) === itemId);
  return { flows: summariseFlows(hours, flowsIn), marks: marks.sort(byExcess).slice(0, MOST_LISTED.marks) };
}
