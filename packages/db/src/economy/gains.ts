// The items and the players that gained most over some hours.
import { groupBy } from "@sexton/sim";
import { type Db, perConnection } from "@sexton/sqlite";
import { checksumOfPart, DAY_HOURS, firstHourOfDay, type Rows, readPart } from "./parts.ts";
import { Sums } from "./sums.ts";

const MOST_LISTED = 10;
const MOST_REMEMBERED = 8;

type Name = "items" | "players";
type Gains = Rows[Name];
type HourPart = { hour: number; part: Name | `day's ${Name}` };
/** By id, with the largest gain first. */
type Ranking = Map<string, Gains>;

const GAIN_OF: Record<Name, (row: Gains) => number> = {
  items: ([, created, destroyed]) => created - destroyed,
  players: ([, gained]) => gained,
};

const rankings = perConnection(() => new Map<string, Ranking>());

/** Largest first. All but the last part seldom change, so only the rows that it names are added up again. */
export function largestGains<Of extends Name>(db: Db, hours: number[], name: Of): Rows[Of][] {
  const parts = partsOver(hours, name);
  const earlier = rememberedRanking(db, parts.slice(0, -1), name);
  const latest = rowsOf(db, parts.slice(-1));
  const before = latest.map(([id]) => earlier.get(id)).filter((row) => row !== undefined);
  const candidates = new Sums(1, [...latest, ...before]).rows;

  const inLatest = new Set(latest.map(([id]) => id));
  for (const [id, row] of earlier) {
    if (candidates.length >= inLatest.size + MOST_LISTED) break;
    if (!inLatest.has(id)) candidates.push(row);
  }
  const gainers = candidates.filter((row) => GAIN_OF[name](row) > 0);
  return ranked(gainers, name).slice(0, MOST_LISTED) as Rows[Of][];
}

/** Takes each whole day from that day's part. */
function partsOver(hours: number[], name: Name): HourPart[] {
  return [...groupBy(hours, firstHourOfDay)].flatMap(([first, ofDay]): HourPart[] =>
    ofDay.length === DAY_HOURS ? [{ hour: first, part: `day's ${name}` }] : ofDay.map((hour) => ({ hour, part: name })),
  );
}

function rememberedRanking(db: Db, parts: HourPart[], name: Name): Ranking {
  const remembered = rankings(db);
  const key = parts.map(({ hour, part }) => `${hour} ${part} ${checksumOfPart(db, hour, part)}`).join();
  const known = remembered.get(key);
  if (known) return known;
  const ranking = new Map(ranked(new Sums(1, rowsOf(db, parts)).rows, name).map((row) => [row[0], row]));
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(key, ranking);
  return ranking;
}

const rowsOf = (db: Db, parts: HourPart[]) => parts.flatMap(({ hour, part }): Gains[] => readPart(db, hour, part));

const ranked = (rows: Gains[], name: Name) => rows.sort((a, b) => GAIN_OF[name](b) - GAIN_OF[name](a));
