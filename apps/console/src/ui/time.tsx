"use client";

import { TICK_MS } from "@sexton/sim";
import { formatDuration, formatNumber, formatTime } from "./format";
import { useWorld } from "./status";

export function Time({ timeMs }: { timeMs: number }) {
  const iso = new Date(timeMs).toISOString();
  return (
    <time dateTime={iso} title={iso} className="in-[td]:whitespace-normal whitespace-nowrap" suppressHydrationWarning>
      {formatTime(timeMs)}
    </time>
  );
}

function Tick({ tick }: { tick: number }) {
  return (
    <span className="text-muted tabular-nums">
      {" · "}
      <span className="whitespace-nowrap">tick {formatNumber(tick)}</span>
    </span>
  );
}

/** "14:03:27 · tick 18,204", for a tick that has happened. `timeMs` is null where its time is no longer kept. */
export function TickTime({ tick, timeMs }: { tick: number; timeMs: number | null }) {
  if (timeMs === null) return <span className="whitespace-nowrap tabular-nums">tick {formatNumber(tick)}</span>;
  return (
    <span>
      <Time timeMs={timeMs} />
      <Tick tick={tick} />
    </span>
  );
}

const SOON_MS = 30_000;

/** "4:12 left · tick 18,204". It follows the world's ticks, not the wall clock, so it stops when the world does. */
export function Countdown({ dueTick, pausedAtTick }: { dueTick: number; pausedAtTick?: number }) {
  const world = useWorld();
  if (pausedAtTick !== undefined) {
    return (
      <span className="whitespace-nowrap tabular-nums" title="It doesn't age until its owner logs in">
        Paused <span className="text-muted">with {formatDuration((dueTick - pausedAtTick) * TICK_MS)} left</span>
      </span>
    );
  }
  if (!world) return <TickTime tick={dueTick} timeMs={null} />;
  const leftMs = (dueTick - world.tick) * TICK_MS - Math.min(world.tickAgeMs, TICK_MS);
  return (
    <span>
      <span className={`whitespace-nowrap tabular-nums ${leftMs < SOON_MS ? "text-warn" : ""}`}>
        {dueTick > world.tick ? `${formatDuration(leftMs)} left` : "Due"}
      </span>
      <Tick tick={dueTick} />
    </span>
  );
}
