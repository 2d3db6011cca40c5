// Finds a stretch's interruptions without reading all of its ticks.
import { TICK_MS } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, desc, eq, gt, gte, lte } from "drizzle-orm";
import { MINUTE_MS, readTimings } from "../history/timings.ts";
import { checkpoints, type TickMinute, type TickTiming, tickTimings } from "../schema/index.ts";
import { type Interruption, interruptionsBetween, STALL_MS, type Start, stallOf } from "./between-ticks.ts";
import { readLastTickBefore, readSlowestOf, readTicksUnderWay } from "./spans.ts";
import { lengthOf, overlap, readMinutes, type Stretch } from "./stretch.ts";

const MAX_MINUTES_SEARCHED = 50;
const MAX_LISTED = 100;

/** Those that overlap the stretch, whole and newest first. Of too many, the longest. */
export function readInterruptions(db: Db, stretch: Stretch): Interruption[] {
  const starts = readStarts(db);
  const minutes = suspectMinutes(readMinutes(db, stretch));
  const timings = minutes.flatMap(({ minuteMs }) => readTimings(db, minuteMs, minuteMs + MINUTE_MS));
  const underWay = readTicksUnderWay(db, stretch.fromMs);
  const startedAfter = starts
    .filter(({ timeMs }) => timeMs >= stretch.fromMs && timeMs < stretch.toMs)
    .map(({ tick }) => tick);
  const afterTicks = [
    ...[...timings, ...underWay].flatMap(({ tick }) => [tick - 1, tick]),
    ...[...new Set(startedAfter)].slice(-MAX_LISTED),
    ...ticksAtEdges(db, stretch),
  ];
  const pruned = [...underWay, ...minutes.filter(({ maxMs }) => maxMs > STALL_MS).map((of) => readSlowestOf(db, of))]
    .filter(({ phasesMs }) => !phasesMs)
    .flatMap(stallOf);
  const kept = readNeighbours(db, afterTicks, timings).flatMap(([last, next]) =>
    interruptionsBetween(last, next, starts),
  );
  return joinRuns([...pruned, ...kept])
    .filter((interruption) => overlap(interruption, stretch))
    .sort((a, b) => lengthOf(b) - lengthOf(a))
    .slice(0, MAX_LISTED)
    .sort((a, b) => b.toMs - a.toMs);
}

/** Oldest first. A start at tick 0 interrupted nothing. */
export function readStarts(db: Db): Start[] {
  const { id, tick, timeMs, reason } = checkpoints;
  return db
    .select({ tick, timeMs })
    .from(checkpoints)
    .where(and(eq(reason, "start"), gt(tick, 0)))
    .orderBy(id)
    .all();
}

/** The minutes with the most time lost: to one tick, to a late start, or to ticks that are missing in or after them. */
function suspectMinutes(minutes: TickMinute[]): TickMinute[] {
  const ticked = new Set(minutes.map(({ minuteMs }) => minuteMs));
  const lostMs = ({ minuteMs, maxMs, maxLatenessMs, ticks }: TickMinute) =>
    Math.max(maxMs, maxLatenessMs, ticked.has(minuteMs + MINUTE_MS) ? MINUTE_MS - ticks * TICK_MS : MINUTE_MS);
  return minutes
    .filter((minute) => lostMs(minute) > TICK_MS)
    .sort((a, b) => lostMs(b) - lostMs(a))
    .slice(0, MAX_MINUTES_SEARCHED);
}

/** The ticks that an interruption must follow if it reaches into the stretch, or out of it. */
function ticksAtEdges(db: Db, { fromMs, toMs }: Stretch): number[] {
  const { tick, timeMs } = tickTimings;
  const after = db.select({ tick }).from(tickTimings).where(gte(timeMs, toMs)).orderBy(timeMs).limit(1).get();
  const before = readLastTickBefore(db, fromMs);
  return [...(before ? [before.tick] : []), ...(after ? [after.tick - 1] : [])];
}

type Neighbours = [last: TickTiming | undefined, next: TickTiming | undefined];

/** The stored timings on either side of the end of each tick. Those in `known` are not read again. */
function readNeighbours(db: Db, ticks: number[], known: TickTiming[]): Neighbours[] {
  const byTick = new Map(known.map((timing) => [timing.tick, timing]));
  const { tick } = tickTimings;
  const timings = () => db.select().from(tickTimings);
  return [...new Set(ticks)].map((at) => [
    byTick.get(at) ?? timings().where(lte(tick, at)).orderBy(desc(tick)).limit(1).get(),
    byTick.get(at + 1) ?? timings().where(gt(tick, at)).orderBy(tick).limit(1).get(),
  ]);
}

/** Makes one of those of a kind that touch: the same one found twice, or a commit that fails at tick after tick. */
function joinRuns(interruptions: Interruption[]): Interruption[] {
  const joined: Interruption[] = [];
  for (const next of interruptions.toSorted((a, b) => a.kind.localeCompare(b.kind) || a.fromMs - b.fromMs)) {
    const last = joined.at(-1);
    if (last?.kind === next.kind && next.fromMs - last.toMs < TICK_MS) last.toMs = Math.max(last.toMs, next.toMs);
    else joined.push({ ...next });
  }
  return joined;
}
