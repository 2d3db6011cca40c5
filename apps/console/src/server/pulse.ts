// Keeps a frozen world from holding the few connections that a browser opens to the console.
import { askWorlds, type FleetWorld, WorldError } from "@sexton/fleet";
import type { WorldReader } from "@sexton/reader";
import { createTRPCRecursiveProxy } from "@trpc/server";

export const PULSE_MS = 1500;
const PATIENCE_MS = 3000;
/** A reader answers in turn, so only its oldest questions can be slow for a good reason. Those get their full time. */
const PATIENT_QUESTIONS = 2;

/** How far a world has got and which release reads it, or why that isn't known. A silent world isn't waited for. */
export async function pulseOf(world: FleetWorld) {
  const ask = ({ reader }: FleetWorld) => Promise.all([reader.world.status(), reader.world.version()]);
  const { answers, missing } = await askWorlds([world], ask, { timeoutMs: PULSE_MS });
  const [status = null, version = null] = answers[0]?.answer ?? [];
  return { status, version, problem: missing[0] ?? null };
}

function ask(reader: WorldReader, path: readonly string[], input: unknown): Promise<unknown> {
  const question = path.reduce((router, name) => Reflect.get(router, name), reader as object);
  return (question as (input: unknown) => Promise<unknown>)(input);
}

const unanswered = new WeakMap<FleetWorld, number>();

/** The same world, whose reader soon gives up on questions that pile up behind unanswered ones. */
export function failingFast(world: FleetWorld): FleetWorld {
  const { id, silence } = world;
  if (!silence) return world;
  const late = () => new WorldError(id, "slow", `The world ${id} is not answering.`);
  const count = (change: number) => unanswered.set(world, (unanswered.get(world) ?? 0) + change);
  const reader = createTRPCRecursiveProxy<WorldReader>(({ path, args: [input] }) => {
    const isPatient = (unanswered.get(world) ?? 0) < PATIENT_QUESTIONS;
    count(1);
    const answer = ask(world.reader, path, input).finally(() => count(-1));
    return isPatient ? answer : silence.wait(answer, PATIENCE_MS, late);
  });
  return { ...world, reader };
}
