import type { Result } from "@sexton/protocol";
import { UserError } from "@sexton/protocol";
import { createWorld, indexCatalog, type Journal, start, step, type TickInput, type World } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { type CheckpointHead, readCheckpointState } from "../history/checkpoints.ts";
import { readLoggedTick } from "../log/commands.ts";
import { readCatalog } from "../world/meta.ts";

/** Only commands read the time, so a tick that logged nothing needs none. */
const NO_INPUT: TickInput = { timeMs: 0, commands: [], recalled: { players: [], deaths: [] }, notices: [] };

export interface RerunTick {
  journal: Journal;
  results: Result[];
  storedResults: Result[];
}

export function worldAt(db: Db, checkpoint: CheckpointHead): World {
  const state = readCheckpointState(db, checkpoint.id);
  if (!state) throw prunedMeanwhile(checkpoint);
  return createWorld(readCatalog(db, checkpoint.catalogId), state);
}

export function prunedMeanwhile({ tick }: CheckpointHead): UserError {
  return new UserError(
    `The worker pruned the log from tick ${tick} while it was being replayed. Run this again, or on a restored backup.`,
  );
}

/** Takes the world of `checkpoint` through the logged inputs up to `lastTick`. */
export function* rerun(db: Db, checkpoint: CheckpointHead, world: World, lastTick: number): Generator<RerunTick> {
  if (checkpoint.reason === "start") yield { journal: start(world), results: [], storedResults: [] };
  while (world.tick < lastTick) {
    const logged = readLoggedTick(db, world.tick + 1);
    if (logged?.input.reload) world.catalog = indexCatalog(readCatalog(db, logged.input.reload.catalogId));
    const journal = step(world, logged?.input ?? NO_INPUT);
    yield { journal, results: journal.results, storedResults: logged?.results ?? [] };
  }
}
