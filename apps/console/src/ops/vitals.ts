// The ops page's headline verdicts.
import { TICK_MS } from "@sexton/sim";
import type { Outputs } from "../ui/api";
import { formatNumber, plural } from "../ui/format";
import { formatAgo, formatMs, formatSpan } from "./format";
import type { Health, Worker } from "./use-health";

export interface Vital {
  label: string;
  tone: "good" | "warn" | "bad" | "neutral";
  value: string;
  note: string;
}
type Verdict = Omit<Vital, "label">;
type LastMinute = Outputs["ops"]["now"]["lastMinute"];

// These match the Prometheus alerts, so that the page and the pager agree.
const GAME_SILENT_MS = 60_000;
/** The share of the tick's budget, or of the queue's places, from which it is nearly used up. */
const NEARLY = 0.8;
const LEDGER_CHECK_OLD_MS = 60 * 60_000;

/** The last minute is asked for apart from the worker's health, so just after a stall it may date from before it. */
const LAST_MINUTE_OLD_MS = 10_000;

const UNKNOWN: Verdict = { tone: "neutral", value: "Unknown", note: "No word from the worker" };

/** Under the game's clock, the worker is well and waits for the game to end a tick. */
export const isGameSilent = (worker: Worker): worker is Worker & { gameSilentSinceMs: number } =>
  worker.problem === null && typeof worker.gameSilentSinceMs === "number";

/** While the world is stopped, a verdict may be bad or neutral, but none is good. */
export function judgeVitals(health: Health, lastMinute: LastMinute | undefined, nowMs: number): Vital[] {
  const { worker, fault } = health;
  const vitals = [
    { label: "World", ...judgeWorld(health, lastMinute, nowMs) },
    { label: "Game", ...(worker ? judgeGame(worker, lastMinute) : UNKNOWN) },
    { label: "Tick p99, last minute", ...judgeDuration(lastMinute) },
    { label: "Retry queue", ...(worker ? judgeQueue(worker) : UNKNOWN) },
    { label: "Ledger", ...(worker ? judgeLedger(worker) : UNKNOWN) },
  ];
  return vitals.map((vital) => (fault && vital.tone === "good" ? { ...vital, tone: "neutral" } : vital));
}

function judgeWorld({ fault, worker, lastTick }: Health, lastMinute: LastMinute | undefined, nowMs: number): Verdict {
  const tick = `Tick ${formatNumber(lastTick?.tick ?? 0)}`;
  if (fault) {
    const note = lastTick ? `${tick} · ${formatAgo(nowMs - lastTick.timeMs)}` : "No tick seen";
    return { tone: "bad", value: fault.state, note };
  }
  if (worker && isGameSilent(worker))
    return { tone: "neutral", value: "Waiting", note: `${tick} · for the game's next tick` };
  if (worker?.clock === "manual") return { tone: "good", value: "Ready", note: `${tick} · manual clock` };
  if (lastMinute && lastMinute.stoppedMs > 0) {
    return { tone: "warn", value: "Lagging", note: `Just stood still for ${formatSpan(lastMinute.stoppedMs)}` };
  }
  if (lastMinute && lastMinute.overruns > 0) {
    return { tone: "warn", value: "Lagging", note: `${plural(lastMinute.overruns, "slow tick")} in the last minute` };
  }
  const isKnown = lastMinute && nowMs - lastMinute.throughMs < LAST_MINUTE_OLD_MS;
  return { tone: isKnown ? "good" : "neutral", value: "Ticking", note: tick };
}

function judgeGame(worker: Worker, lastMinute: LastMinute | undefined): Verdict {
  const { nowMs, startedAtMs, lastCommandAtMs, commandsWaiting, clock, problem } = worker;
  // Commands are counted as heard when they run, which they can't while the world is stuck.
  if (problem && commandsWaiting > 0) {
    return { tone: "warn", value: "Waiting", note: `${plural(commandsWaiting, "command")} held up` };
  }
  if (isGameSilent(worker)) {
    return { tone: "warn", value: "Silent", note: `No tick ended for ${formatSpan(nowMs - worker.gameSilentSinceMs)}` };
  }
  const quietMs = nowMs - (lastCommandAtMs ?? startedAtMs);
  const note = lastCommandAtMs === null ? "No command since the start" : `Last command ${formatAgo(quietMs)}`;
  // A game that ends ticks is heard, even if it has no command to send.
  if (clock === "game" && (lastCommandAtMs === null || quietMs > GAME_SILENT_MS))
    return { tone: "good", value: "Ticking", note };
  if (quietMs > GAME_SILENT_MS) return { tone: clock === "manual" ? "neutral" : "warn", value: "Silent", note };
  if (lastCommandAtMs === null) return { tone: "neutral", value: "Not heard yet", note };
  const online = lastMinute ? `${formatNumber(lastMinute.playersOnline)} online · ` : "";
  return { tone: "good", value: "Sending", note: `${online}heard ${formatAgo(quietMs)}` };
}

function judgeDuration(lastMinute: LastMinute | undefined): Verdict {
  if (!lastMinute?.ticks) return { tone: "neutral", value: "–", note: "No ticks" };
  const { p50Ms, p99Ms, maxMs } = lastMinute;
  const tone = p99Ms > TICK_MS ? "bad" : p99Ms > TICK_MS * NEARLY ? "warn" : "good";
  return { tone, value: formatMs(p99Ms), note: `p50 ${formatMs(p50Ms)} · max ${formatMs(maxMs)}` };
}

function judgeQueue({ retryQueue: { up, depth, limit }, unsavedPlayers }: Worker): Verdict {
  const note = unsavedPlayers === 0 ? "Everyone is saved" : `${plural(unsavedPlayers, "player")} unsaved`;
  if (!up) return { tone: "warn", value: "Unreachable", note };
  const tone = depth >= limit * NEARLY ? "bad" : depth + unsavedPlayers > 0 ? "warn" : "good";
  return { tone, value: `${depth} of ${limit}`, note };
}

function judgeLedger({ ledgerCheck, nowMs }: Worker): Verdict {
  if (!ledgerCheck) return { tone: "neutral", value: "Counting", note: "First check under way" };
  const { imbalance, atMs } = ledgerCheck;
  const note = `Checked ${formatAgo(nowMs - atMs)}`;
  if (imbalance > 0) return { tone: "bad", value: `Off by ${formatNumber(imbalance)}`, note };
  if (nowMs - atMs > LEDGER_CHECK_OLD_MS) return { tone: "warn", value: "Overdue", note };
  return { tone: "good", value: "Balanced", note };
}
