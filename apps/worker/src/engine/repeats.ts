// A command that is sent again under the same id gets its first answer and does nothing.

import { bytesToFindAnswered, findAnswered } from "@sexton/db";
import { type Result, refuse } from "@sexton/protocol";
import { commandOf, type Input, reject } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";

export interface Sifted {
  /** What the simulation should run. */
  fresh: Input[];
  /** Turns the results of `fresh` into one for each of the original inputs. */
  answer(results: readonly Result[]): Result[];
}

/** Unpacking this much of the log takes about as long as moving one stack. */
const LOG_BYTES_PER_WORK = 100;

const idsOf = (inputs: readonly Input[]) => inputs.flatMap((input) => commandOf(input)?.id ?? []);

/** The work of answering those of `inputs` that are repeats, for which the part of the log that each is in is unpacked. */
export function workOfRepeats(db: Db, inputs: readonly Input[]): number {
  return Math.ceil(bytesToFindAnswered(db, idsOf(inputs)) / LOG_BYTES_PER_WORK);
}

export function siftRepeats(db: Db, inputs: readonly Input[]): Sifted {
  const answered = findAnswered(db, idsOf(inputs));
  const firstThisTick = new Map<string, number>();
  const fresh: Input[] = [];

  /** Each input's stored result, or its place in `fresh`. */
  const sources = inputs.map((input): Result | number => {
    if (input.type === "rejected" || input.id === undefined) return fresh.push(input) - 1;
    const earlier = answered.get(input.id);
    const position = firstThisTick.get(input.id);
    const original = position === undefined ? earlier?.command : fresh[position];
    if (!original) {
      firstThisTick.set(input.id, fresh.length);
      return fresh.push(input) - 1;
    }
    // Validation gives every command's fields one order, so equal commands are equal as text.
    const repeated = JSON.stringify(original) === JSON.stringify(input) ? (position ?? earlier?.result) : undefined;
    return (
      repeated ??
      fresh.push(reject(input, refuse("id_conflict", "That id was already used for a different command"))) - 1
    );
  });

  const answer = (results: readonly Result[]) =>
    sources
      .map((source) => (typeof source === "number" ? results[source] : source))
      .filter((result) => result !== undefined);
  return { fresh, answer };
}
