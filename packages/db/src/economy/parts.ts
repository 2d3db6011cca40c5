// The parts of an hour's summary. Rows are arrays, which are a third of the size of objects and quicker to parse.
import { crc32 } from "node:zlib";
import { type Db, perConnection } from "@sexton/sqlite";
import { and, eq, sql } from "drizzle-orm";
import { economyHours } from "../schema/index.ts";
import type { Direction } from "./flows.ts";
import { unpackSummary } from "./stored.ts";

export const HOUR_MS = 3_600_000;
export const DAY_HOURS = 24;
const ITEM_GROUPS = 32;

export const hourOf = (timeMs: number) => Math.floor(timeMs / HOUR_MS);
export const firstHourOfDay = (hour: number) => Math.floor(hour / DAY_HOURS) * DAY_HOURS;

/** Null stands for all the reasons that an hour had no room to name. */
export type Reason = string | null;

export interface Mark {
  /** `twice` is a reward that was paid twice. The others are what was created far faster than usual. */
  kind: "source" | "reason" | "item" | "twice";
  /** The source, the item's id, or the reason. */
  subject: string;
  value: number;
  usual: number;
  /** With `twice`: what was paid, and the first player who got it twice. */
  itemId?: string;
  playerId?: string;
}

/** `paid` is null once the reward has proved to be one that a player can earn again. */
export type Reward = [
  reason: string,
  itemId: string,
  quantity: number,
  value: number,
  paid: [playerId: string, tick: number, transaction: number, times: number][] | null,
];

type ItemRow = [itemId: string, created: number, destroyed: number, creations: number];
type PlayerRow = [playerId: string, gained: number, created: number];

/** All amounts are values, apart from `units`. */
export interface Rows {
  flows: [direction: Direction, account: string, reason: Reason, value: number, transactions: number];
  items: ItemRow;
  players: PlayerRow;
  /** These two are of a whole UTC day, and are kept with its first hour. */
  "day's items": ItemRow;
  "day's players": PlayerRow;
  [group: `units ${number}`]: [itemId: string, direction: Direction, account: string, reason: Reason, units: number];
  rewards: Reward;
  marks: Mark;
}
export type Part = keyof Rows;

export const unitsPartOf = (itemId: string) => `units ${crc32(itemId) % ITEM_GROUPS}` as const;
export const UNITS_PARTS = Array.from({ length: ITEM_GROUPS }, (_, group) => `units ${group}` as const);

export const labelOf = (hour: number, part: string) => `the economy's ${part} in hour ${hour}`;

const selectPart = perConnection((db) =>
  db
    .select({ body: economyHours.body })
    .from(economyHours)
    .where(and(eq(economyHours.hour, sql.placeholder("hour")), eq(economyHours.part, sql.placeholder("part"))))
    .prepare(),
);

export function readPart<Name extends Part>(db: Db, hour: number, part: Name): Rows[Name][] {
  const row = selectPart(db).get({ hour, part });
  return row ? unpackSummary(row.body, labelOf(hour, part)) : [];
}

/** Changes whenever the part does. */
export function checksumOfPart(db: Db, hour: number, part: Part): string {
  return selectPart(db).get({ hour, part })?.body.toString("hex", 0, 4) ?? "";
}
