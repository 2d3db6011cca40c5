// Times as people type them.
import { InvalidArgumentError } from "commander";

/** All that the text stands for, such as a whole day or minute. Both ends are included. */
export interface Period {
  fromMs: number;
  toMs: number;
}

const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 604_800_000],
];

const DATE = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:(?:t|,? )(.+))?$/;
const CLOCK = /^(?:(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(am|pm)?)? ?(z|utc|gmt)? ?(?:([+-])(\d\d?):?(\d\d)?)?$/;

const instant = (ms: number): Period => ({ fromMs: ms, toMs: ms });

/** A time with no zone is in this machine's. */
export function parsePeriod(typed: string, now = new Date()): Period {
  const text = typed.trim().toLowerCase().replaceAll(/\s+/g, " ");
  if (text === "now") return instant(now.getTime());
  if (/^\d{13}$/.test(text)) return instant(Number(text));
  if (/^\d{10}$/.test(text)) return { fromMs: Number(text) * 1000, toMs: Number(text) * 1000 + 999 };

  const [, count, unit = ""] = /^(\d+(?:\.\d+)?) ?([a-z]+)(?: ago)?$/.exec(text) ?? [];
  const unitMs = UNITS.find(([spelling]) => spelling.test(unit))?.[1];
  if (unitMs) return instant(now.getTime() - Math.round(Number(count) * unitMs));

  const [, year, month, day, clock = ""] = DATE.exec(text) ?? [];
  if (year) return onDay([Number(year), Number(month) - 1, Number(day)], clock);
  if (/^\d\d?[-/.]\d\d?[-/.]\d{2,4}\b/.test(text))
    throw new InvalidArgumentError("Either number could be the month. Put the year first, as in 2026-03-14.");

  const [, name, rest = ""] = /^(?:(today|yesterday),? ?|(?=\d\d?:))(.*)$/.exec(text) ?? [];
  if (!name && !rest) throw notATime();
  const named = new Date(now.getFullYear(), now.getMonth(), now.getDate() - (name === "yesterday" ? 1 : 0));
  return onDay([named.getFullYear(), named.getMonth(), named.getDate()], rest);
}

function onDay([year, month, day]: [number, number, number], clock: string): Period {
  const parts = CLOCK.exec(clock);
  if (!parts) throw notATime();
  const [, hours, minutes = "0", seconds, fraction, half, utc, sign, zoneHours = "0", zoneMinutes = "0"] = parts;
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours ?? 0);
  const isReal =
    new Date(Date.UTC(year, month, day)).getUTCMonth() === month &&
    Number(hours ?? 0) <= (half ? 12 : 23) &&
    Number(zoneHours) <= 14 &&
    [minutes, seconds ?? "0", zoneMinutes].every((part) => Number(part) < 60);
  if (!isReal) throw new InvalidArgumentError("There is no such date or time.");

  const offsetMs = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)) * 60_000;
  const time = [hour, Number(minutes), Number(seconds ?? 0), Number(fraction?.padEnd(3, "0").slice(0, 3) ?? 0)];
  const on = (date: number) =>
    utc || sign ? Date.UTC(year, month, date, ...time) - offsetMs : new Date(year, month, date, ...time).getTime();
  const fromMs = on(day);
  // A day is not always 24 hours long.
  if (hours === undefined) return { fromMs, toMs: on(day + 1) - 1 };
  return { fromMs, toMs: fromMs + (fraction ? 0 : seconds ? 999 : 59_999) };
}

const notATime = () =>
  new InvalidArgumentError(
    'It must be a time such as 2026-03-14, "2026-03-14 18:30 UTC", 18:30, yesterday or "2h ago".',
  );
