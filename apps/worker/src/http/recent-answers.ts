/** Several ticks of a busy game, which sends no more while it lacks an answer. */
const MAX_ANSWERS = 1024;
const MAX_CHARACTERS = 8_000_000;

interface Entry {
  answer: Promise<string>;
  characters: number;
}

/**
 * The answers to the latest requests, given or still to come. On the game's clock a client that lost one fetches it,
 * since sending the request again would take another tick.
 */
export class RecentAnswers {
  /** Oldest first. */
  readonly #entries = new Map<string, Entry>();
  #characters = 0;

  get(name: string): Promise<string> | undefined {
    return this.#entries.get(name)?.answer;
  }

  keep(name: string, answer: Promise<string>): void {
    const entry = { answer, characters: name.length };
    this.#forget(name);
    this.#entries.set(name, entry);
    this.#grow(name.length);
    answer.then(
      ({ length }) => {
        if (this.#entries.get(name) !== entry) return;
        entry.characters += length;
        this.#grow(length);
      },
      () => this.#forget(name),
    );
  }

  #grow(characters: number): void {
    this.#characters += characters;
    for (const oldest of this.#entries.keys()) {
      if (this.#entries.size <= MAX_ANSWERS && this.#characters <= MAX_CHARACTERS) break;
      this.#forget(oldest);
    }
  }

  #forget(name: string): void {
    this.#characters -= this.#entries.get(name)?.characters ?? 0;
    this.#entries.delete(name);
  }
}
