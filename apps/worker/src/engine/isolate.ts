// Finds the commands that make a tick throw, so that it can run without them.
import { asBroken, type Input, isBroken } from "@sexton/sim";

/** Each run after the first costs a reload of the world, so the longer a search goes on, the more it leaves out at once. */
const RUNS_BLAMING_ONE = 2;
const RUNS_BEFORE_BLAMING_TYPES = 6;

export interface Culprit {
  position: number;
  error: unknown;
}

/**
 * How one run of a tick went. `culprits` are the commands that threw, in order. With none, `error` came from what
 * surrounds them: loading their records, the timers or the commit.
 */
export type Run<Tick> = { ok: true; tick: Tick } | { ok: false; culprits: Culprit[]; error: unknown };

const typeOf = (input: Input) => (input.type === "rejected" ? input.commandType : input.type);

/**
 * Gives the first run that succeeds, with the errors met on the way. `run` must start from the same world each time.
 * Throws if the tick fails with no commands at all: its timers can't be left out without losing what they move.
 */
export function isolateBugs<Tick>(
  given: Input[],
  run: (commands: Input[]) => Run<Tick>,
): { tick: Tick; errors: unknown[] } {
  let commands = given;
  let runs = 0;
  const errors: unknown[] = [];
  const counted = (some: Input[]) => {
    runs++;
    return run(some);
  };
  for (;;) {
    const outcome = counted(commands);
    if (outcome.ok) return { tick: outcome.tick, errors };
    const [runsSoFar, { culprits, error }] = [runs, outcome];
    const first = culprits[0] ?? bisect(commands, error, counted);
    errors.push(first.error);
    // Only the first is sure to be at fault. The others ran in the world that it left half changed.
    const blamed = runsSoFar > RUNS_BLAMING_ONE ? [first, ...culprits] : [first];
    commands = leaveOut(commands, blamed, runsSoFar > RUNS_BEFORE_BLAMING_TYPES);
  }
}

/** The command that ends the shortest failing prefix. */
function bisect(commands: Input[], fullError: unknown, run: (commands: Input[]) => Run<unknown>): Culprit {
  if (commands.length === 0) throw fullError;
  const empty = run([]);
  if (!empty.ok) throw empty.error;
  let [passes, fails, error] = [0, commands.length, fullError];
  while (fails - passes > 1) {
    const middle = Math.floor((passes + fails) / 2);
    const outcome = run(commands.slice(0, middle));
    if (outcome.ok) passes = middle;
    else [fails, error] = [middle, outcome.error];
  }
  return { position: fails - 1, error };
}

function leaveOut(commands: Input[], culprits: Culprit[], withTheirTypes: boolean): Input[] {
  const keyOf = (input: Input, position: number) => (withTheirTypes ? typeOf(input) : position);
  const errors = new Map<ReturnType<typeof keyOf>, unknown>();
  for (const { position, error } of culprits) {
    const input = commands[position];
    // One that is already left out does nothing, so the bug is in something else.
    if (!input || isBroken(input)) throw error;
    errors.set(keyOf(input, position), error);
  }
  return commands.map((input, position) => {
    const key = keyOf(input, position);
    return errors.has(key) && !isBroken(input) ? asBroken(input, errors.get(key)) : input;
  });
}
