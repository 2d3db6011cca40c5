import { BrokenInvariant, SIMULATION_VERSION, stateOf, type WorldState } from "@sexton/sim";
import { DamagedBlock, type Db, readTogether, UnreadableLog } from "@sexton/sqlite";
import { type CheckpointHead, listCheckpoints, readCheckpointState } from "../history/checkpoints.ts";
import { readState } from "../world/reads.ts";
import { compareJournal, compareResults, compareStates, type Difference } from "./differences.ts";
import { prunedMeanwhile, rerun, worldAt } from "./rerun.ts";

/** The ticks after one checkpoint, up to the next. */
export interface Stretch {
  afterTick: number;
  lastTick: number;
  simulationVersion: number;
}

export interface ReplayVerdict {
  replayed: Stretch[];
  /** Made by another version of the simulation, whose rules this one can't repeat. */
  skipped: Stretch[];
  difference?: Difference;
}

interface ReplayOptions {
  untilTick?: number;
  onProgress?: (tick: number, lastTick: number) => void;
}

/** Runs the stored log again from each checkpoint, and stops at the first record that differs from what was stored. */
export function replayWorld(
  db: Db,
  { untilTick = Number.POSITIVE_INFINITY, onProgress }: ReplayOptions = {},
): ReplayVerdict {
  // A worker may be adding to the log, so the end is fixed first.
  const [checkpoints, present] = readTogether(db, () => [listCheckpoints(db), readState(db)] as const);
  const finalTick = Math.min(untilTick, present.tick);
  const verdict: ReplayVerdict = { replayed: [], skipped: [] };

  for (const [index, checkpoint] of checkpoints.entries()) {
    if (checkpoint.tick > finalTick) break;
    const next = checkpoints[index + 1];
    const endTick = next?.tick ?? present.tick;
    const stretch = {
      afterTick: checkpoint.tick,
      lastTick: Math.min(endTick, finalTick),
      simulationVersion: checkpoint.simulationVersion,
    };
    if (checkpoint.simulationVersion !== SIMULATION_VERSION) {
      verdict.skipped.push(stretch);
      continue;
    }
    const expectedEnd = (replayed: WorldState) =>
      endTick > finalTick ? undefined : next ? stateBefore(db, next, replayed) : present;
    const difference = replayStretch(db, checkpoint, stretch.lastTick, expectedEnd, (tick) =>
      onProgress?.(tick, finalTick),
    );
    if (difference && !listCheckpoints(db).some(({ id }) => id === checkpoint.id)) throw prunedMeanwhile(checkpoint);
    if (difference) return { ...verdict, difference };
    verdict.replayed.push(stretch);
  }
  return verdict;
}

/** The state that a stretch should end in, given the checkpoint that follows it. */
function stateBefore(db: Db, next: CheckpointHead, replayed: WorldState): WorldState | undefined {
  if (next.simulationVersion !== SIMULATION_VERSION) return undefined;
  const state = readCheckpointState(db, next.id);
  return state && next.reason === "backup_restored" ? { ...state, counters: replayed.counters } : state;
}

function replayStretch(
  db: Db,
  checkpoint: CheckpointHead,
  lastTick: number,
  expectedEnd: (replayed: WorldState) => WorldState | undefined,
  onTick: (tick: number) => void,
): Difference | undefined {
  let tick = checkpoint.tick;
  try {
    const world = worldAt(db, checkpoint);
    for (const { journal, results, storedResults } of rerun(db, checkpoint, world, lastTick)) {
      tick = world.tick;
      const mismatch = compareResults(storedResults, results) ?? compareJournal(db, journal);
      if (mismatch) return { tick, ...mismatch };
      onTick(tick);
    }
    const replayed = stateOf(world);
    const stored = expectedEnd(replayed);
    const mismatch = stored && compareStates(stored, replayed);
    return mismatch && { tick, ...mismatch };
  } catch (error) {
    if (!(error instanceof UnreadableLog || error instanceof DamagedBlock || error instanceof BrokenInvariant))
      throw error;
    return { tick: Math.min(tick + 1, lastTick), record: "the log", stored: error.message, replayed: undefined };
  }
}
