"use client";

import { TICK_MS } from "@sexton/sim";
import { useWorld } from "../frame/status";
import { formatDuration, formatNumber, formatTime } from "./format";

export function Time({ timeMs }: { timeMs: number }) {
  const iso = new Date(timeMs).toISOString();
  return (
    <time dateTime={iso} title={iso} className="whitespace-nowrap" suppressHydrationWarning>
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
export function Countdown({ dueTick }: { dueTick: number }) {
  const world = useWorld();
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
