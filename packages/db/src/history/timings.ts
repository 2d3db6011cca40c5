import { SIMULATION_PHASES, TICK_MS } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { perConnection, prepareInsert } from "@sexton/sqlite";
import { and, desc, eq, gte, lt } from "drizzle-orm";
import {
  type PhaseTimes,
  type TickMinute,
  type TickPhase,
  type TickTiming,
  tickMinutes,
  tickTimings,
} from "../schema/index.ts";

export const MINUTE_MS = 60_000;
export const TICK_PHASES: readonly TickPhase[] = [...SIMULATION_PHASES, "commit", "save"];

export function zeroPhaseTimes(): PhaseTimes {
  return { input: 0, player_respawns: 0, resource_respawns: 0, cleanup: 0, commit: 0, save: 0 };
}

const statements = perConnection((db) => ({
  insert: prepareInsert(db, tickTimings),
  latest: db
    .select({ timeMs: tickTimings.timeMs })
    .from(tickTimings)
    .orderBy(desc(tickTimings.tick))
    .limit(1)
    .prepare(),
}));

const minuteOf = (timeMs: number) => timeMs - (timeMs % MINUTE_MS);

/** Stores a tick's timing, and the summary of the minute that it brings to an end. */
export function saveTiming(db: Db, timing: TickTiming): void {
  const { insert, latest } = statements(db);
  const minuteMs = minuteOf(latest.get()?.timeMs ?? timing.timeMs);
  if (minuteMs !== minuteOf(timing.timeMs)) {
    const summary = summariseMinute(db, minuteMs);
    db.insert(tickMinutes).values(summary).onConflictDoUpdate({ target: tickMinutes.minuteMs, set: summary }).run();
  }
  insert([timing]);
}

/** The ticks that began from `fromMs` up to, but not including, `toMs`. */
export function readTimings(db: Db, fromMs: number, toMs: number): TickTiming[] {
  const during = and(gte(tickTimings.timeMs, fromMs), lt(tickTimings.timeMs, toMs));
  return db.select().from(tickTimings).where(during).orderBy(tickTimings.timeMs).all();
}

/** A minute comes round twice if the clock is set back. Its row is added to, since its first ticks may be pruned. */
export function summariseMinute(db: Db, minuteMs: number): TickMinute {
  const stored = db.select().from(tickMinutes).where(eq(tickMinutes.minuteMs, minuteMs)).get();
  const timings = readTimings(db, minuteMs, minuteMs + MINUTE_MS).filter(({ tick }) => tick > (stored?.lastTick ?? 0));
  const added = { minuteMs, ...summariseTicks(timings) };
  if (!stored) return added;
  if (timings.length === 0) return stored;
  const { slowestTick } = added.maxMs > stored.maxMs ? added : stored;
  return { ...added, ...mergeSummaries([stored, added]), firstTick: stored.firstTick, slowestTick };
}

export function summariseTicks(timings: readonly TickTiming[]): Omit<TickMinute, "minuteMs"> {
  const byDuration = timings.toSorted((a, b) => a.durationMs - b.durationMs);
  const percentile = (share: number) => byDuration[Math.ceil(share * byDuration.length) - 1]?.durationMs ?? 0;
  const most = (of: (timing: TickTiming) => number) => timings.reduce((max, timing) => Math.max(max, of(timing)), 0);
  const total = (of: (timing: TickTiming) => number) => timings.reduce((sum, timing) => sum + of(timing), 0);
  const meanPhasesMs = zeroPhaseTimes();
  for (const phase of TICK_PHASES)
    meanPhasesMs[phase] = total(({ phasesMs }) => phasesMs[phase]) / (timings.length || 1);
  return {
    firstTick: timings[0]?.tick ?? 0,
    lastTick: most(({ tick }) => tick),
    ticks: timings.length,
    overruns: timings.filter(({ durationMs }) => durationMs > TICK_MS).length,
    p50Ms: percentile(0.5),
    p99Ms: percentile(0.99),
    maxMs: percentile(1),
    slowestTick: byDuration.at(-1)?.tick ?? 0,
    maxLatenessMs: most(({ latenessMs }) => latenessMs),
    meanPhasesMs,
    commands: total(({ commands }) => commands),
    playersOnline: most(({ playersOnline }) => playersOnline),
  };
}

export type TickSummary = Omit<TickMinute, "minuteMs" | "firstTick" | "lastTick" | "slowestTick">;

/** Percentiles can't be merged exactly: this gives the middle p50 and the highest p99, which hides no bad minute. */
export function mergeSummaries(parts: TickSummary[]): TickSummary {
  const most = (of: (part: TickSummary) => number) => Math.max(...parts.map(of));
  const total = (of: (part: TickSummary) => number) => parts.reduce((sum, part) => sum + of(part), 0);
  const ticks = total((part) => part.ticks);
  const meanPhasesMs = zeroPhaseTimes();
  for (const phase of TICK_PHASES) meanPhasesMs[phase] = total((part) => part.meanPhasesMs[phase] * part.ticks) / ticks;
  const medians = parts.map(({ p50Ms }) => p50Ms).sort((a, b) => a - b);
  return {
    ticks,
    overruns: total((part) => part.overruns),
    p50Ms: medians[Math.floor(medians.length / 2)] ?? 0,
    p99Ms: most((part) => part.p99Ms),
    maxMs: most((part) => part.maxMs),
    maxLatenessMs: most((part) => part.maxLatenessMs),
    meanPhasesMs,
    commands: total((part) => part.commands),
    playersOnline: most((part) => part.playersOnline),
  };
}
