// One run of a tick in memory, which reports a bug instead of throwing it.
import { archiveOf } from "@sexton/db";
import { OK } from "@sexton/protocol";
import {
  BrokenInvariant,
  type Catalog,
  type Input,
  indexCatalog,
  recallFor,
  runInput,
  step,
  type TickInput,
  type TickOutput,
  type World,
} from "@sexton/sim";
import { type Db, storageProblem } from "@sexton/sqlite";
import type { Culprit, Run } from "./isolate.ts";
import type { Stopwatch } from "./stopwatch.ts";

export interface RanTick {
  input: TickInput;
  output: TickOutput;
}

/** A reload of the manifests, with their catalog unless it is the one in use. */
export interface Reloading extends Pick<TickInput, "reload"> {
  catalog?: Catalog;
}

/** What every run of one tick shares. */
export interface TickSetting extends Pick<TickInput, "timeMs" | "runId" | "notices">, Reloading {
  stopwatch: Stopwatch;
  /** Commands that the `broken_command` fault makes throw, once they have changed the world. */
  sabotaged: ReadonlySet<Input>;
  /** A last step, whose bugs count as the tick's. */
  check?: (tick: RanTick) => void;
}

/** Unless the run succeeds, `world` is not to be trusted afterwards. A fault of the disk is no bug, and is thrown. */
export function runTick(db: Db, world: World, commands: Input[], setting: TickSetting): Run<RanTick> {
  const { timeMs, runId, notices, reload, catalog, stopwatch, sabotaged, check } = setting;
  const culprits: Culprit[] = [];
  // Carries on past a command that throws, so that one run finds all of them.
  const runGuarded = (command: Input, position: number) => {
    try {
      const result = runInput(world, command);
      if (sabotaged.has(command)) throw new BrokenInvariant("an injected fault");
      return result;
    } catch (error) {
      culprits.push({ position, error });
      return OK;
    }
  };
  try {
    if (catalog) world.catalog = indexCatalog(catalog);
    const input = { timeMs, runId, commands, recalled: recallFor(world, commands, archiveOf(db)), notices, reload };
    const tick = { input, output: step(world, input, (phase) => stopwatch.lap(phase), runGuarded) };
    if (culprits[0]) throw culprits[0].error;
    check?.(tick);
    return { ok: true, tick };
  } catch (error) {
    if (storageProblem(error) !== undefined) throw error;
    return { ok: false, culprits, error };
  }
}
