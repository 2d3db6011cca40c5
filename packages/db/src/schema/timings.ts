import type { SimulationPhase } from "@sexton/sim";
import { json } from "@sexton/sqlite";
import { index, integer, real, sqliteTable } from "drizzle-orm/sqlite-core";

export type TickPhase = SimulationPhase | "commit" | "save";
export type PhaseTimes = Record<TickPhase, number>;

/** Every tick, for as long as the command log is kept. */
export const tickTimings = sqliteTable(
  "tick_timings",
  {
    tick: integer().primaryKey(),
    timeMs: integer().notNull(),
    durationMs: real().notNull(),
    /** How long after its due time the tick began. */
    latenessMs: real().notNull(),
    phasesMs: json<PhaseTimes>().notNull(),
    commands: integer().notNull(),
    playersOnline: integer().notNull(),
  },
  (table) => [index("tick_timings_by_time").on(table.timeMs)],
);

export type TickTiming = typeof tickTimings.$inferSelect;

/** Permanent. A minute gets its row when a tick of a later minute is stored. */
export const tickMinutes = sqliteTable(
  "tick_minutes",
  {
    minuteMs: integer().primaryKey(),
    firstTick: integer().notNull(),
    lastTick: integer().notNull(),
    ticks: integer().notNull(),
    overruns: integer().notNull(),
    p50Ms: real("p50_ms").notNull(),
    p99Ms: real("p99_ms").notNull(),
    maxMs: real().notNull(),
    slowestTick: integer().notNull(),
    maxLatenessMs: real().notNull(),
    meanPhasesMs: json<PhaseTimes>().notNull(),
    commands: integer().notNull(),
    /** The most at any tick. */
    playersOnline: integer().notNull(),
  },
  (table) => [index("tick_minutes_by_tick").on(table.lastTick)],
);

export type TickMinute = typeof tickMinutes.$inferSelect;
