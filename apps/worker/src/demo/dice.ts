import { type RandomState, roll, rollBetween, rollChance, rollWeighted, seedRandom } from "@sexton/sim";

/** The demo's own generator. It never touches the world's, which only the simulation may advance. */
export class Dice {
  readonly #state: RandomState;

  constructor(seed: number) {
    this.#state = seedRandom(seed);
  }

  fraction(): number {
    return roll(this.#state);
  }

  chance(odds: number): boolean {
    return rollChance(this.#state, odds);
  }

  between(least: number, most: number): number {
    return rollBetween(this.#state, least, most);
  }

  pick<T>(options: readonly T[]): T | undefined {
    return options[this.between(0, options.length - 1)];
  }

  weighted<T>(options: readonly (readonly [option: T, weight: number])[]): T | undefined {
    return rollWeighted(this.#state, options, ([, weight]) => weight)?.[0];
  }

  /** The cheapest of a few picks: a leaning towards what is near or good, at a cost that doesn't grow with the list. */
  bestOf<T>(picks: number, options: readonly T[], costOf: (option: T) => number): T | undefined {
    let best: T | undefined;
    let lowest = Number.POSITIVE_INFINITY;
    for (let i = 0; i < picks; i++) {
      const option = this.pick(options);
      const cost = option === undefined ? lowest : costOf(option);
      if (cost < lowest) [best, lowest] = [option, cost];
    }
    return best;
  }
}
