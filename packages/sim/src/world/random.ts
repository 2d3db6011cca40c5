// The generator is sfc32. Its state is four plain numbers, so that it is stored with the world.
import type { RandomState } from "./records.ts";

const WARM_UP_ROLLS = 16;

export function seedRandom(seed: number): RandomState {
  const state: RandomState = [0x9e3779b9 | 0, seed | 0, Math.floor(seed / 2 ** 32) | 0, 1];
  for (let i = 0; i < WARM_UP_ROLLS; i++) roll(state);
  return state;
}

/** A number from 0 up to, but not including, 1. Advances `state`. */
export function roll(state: RandomState): number {
  const [a, b, c, counter] = state;
  const output = (a + b + counter) | 0;
  state[0] = b ^ (b >>> 9);
  state[1] = (c + (c << 3)) | 0;
  state[2] = (((c << 21) | (c >>> 11)) + output) | 0;
  state[3] = (counter + 1) | 0;
  return (output >>> 0) / 2 ** 32;
}

export function rollChance(state: RandomState, chance: number): boolean {
  return roll(state) < chance;
}

/** A whole number from `least` to `most`, both included. */
export function rollBetween(state: RandomState, least: number, most: number): number {
  return least === most ? least : least + Math.floor(roll(state) * (most - least + 1));
}

/** One entry, with odds in proportion to its weight. Undefined when nothing has any weight. */
export function rollWeighted<T>(
  state: RandomState,
  entries: readonly T[],
  weightOf: (entry: T) => number,
): T | undefined {
  const candidates = entries.filter((entry) => weightOf(entry) > 0);
  if (candidates.length <= 1) return candidates[0];
  let remaining = roll(state) * candidates.reduce((sum, entry) => sum + weightOf(entry), 0);
  for (const entry of candidates) {
    remaining -= weightOf(entry);
    if (remaining < 0) return entry;
  }
  return candidates.at(-1);
}
