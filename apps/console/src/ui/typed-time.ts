// One end of a period, as a date and a time of day in the browser's time zone.

export type End = "From" | "To";

export interface TypedTime {
  /** As a date input gives it: 2026-03-01. */
  date: string;
  time: string;
}

const TIME = /^(\d{1,2})(?:[:.]?([0-5]\d)(?:[:.]?([0-5]\d))?)?\s*(?:([ap])\.?m?\.?)?$/i;

const padded = (value: number, digits = 2) => String(value).padStart(digits, "0");

/**
 * From is the first millisecond of the day, hour, minute or second that was typed, and To is the last. Null without
 * a date, and undefined if the time can't be read.
 */
export function readTypedTime(end: End, { date, time }: TypedTime): number | null | undefined {
  if (date === "") return null;
  const text = time.normalize("NFKC").trim();
  const [first, last] = ["00:00:00.000", "23:59:59.999"];
  if (text === "") return Date.parse(`${date}T${end === "From" ? first : last}`);

  const [, typedHour, typedMinute, typedSecond, half] = TIME.exec(text) ?? [];
  if (typedHour === undefined || Number(typedHour) > (half ? 12 : 23)) return undefined;
  const hour = half ? (Number(typedHour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(typedHour);
  const [rest, ms] = end === "From" ? ["00", "000"] : ["59", "999"];
  return Date.parse(`${date}T${padded(hour)}:${typedMinute ?? rest}:${typedSecond ?? rest}.${ms}`);
}

/** A whole day is shown without a time. */
export function toTypedTime(end: End, timeMs: number | null): TypedTime {
  const at = new Date(timeMs ?? Number.NaN);
  if (Number.isNaN(at.getTime())) return { date: "", time: "" };
  const date = `${padded(at.getFullYear(), 4)}-${padded(at.getMonth() + 1)}-${padded(at.getDate())}`;
  const time = [at.getHours(), at.getMinutes(), at.getSeconds()].map((part) => padded(part)).join(":");
  return { date, time: readTypedTime(end, { date, time: "" }) === timeMs ? "" : time };
}
