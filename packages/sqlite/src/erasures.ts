// Masks erased names in what can't be rewritten. Both files hold text that staff typed, so both use this.
import { hash } from "node:crypto";
import { foldName } from "@sexton/protocol";

export const MASK = "[erased]";

export interface Erasure {
  id: number;
  playerId: string;
  tick: number;
  timeMs: number;
  /** The events up to this one may hold the names. */
  eventSeq: number;
  /** Of each name that the player had: enough to know it again in a text, without keeping it. */
  digests: string[];
  /** In the longest of those names. */
  mostWords: number;
}

/** What a text is about, and when it was written. Without a time, it counts as older than every erasure. */
export interface Written {
  playerId?: string | null;
  timeMs?: number;
}

/** In scripts that have no spaces, each character is a word. So is a symbol. */
const WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{So}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+/gu;
/** A typed name may have apostrophes where the stored one has none. */
const EXTRA_WORDS = 2;
/** A shorter name, such as "a", is masked only in what is about its player. */
const SHORTEST_DISTINCT_NAME = 3;
/** The fields of an audit row's details that can hold a player's name. */
const NAMING_FIELDS = new Set(["name", "playerName", "killedBy", "player", "error", "message", "reason", "ticket"]);

const digestOf = (letters: string) => hash("sha256", letters, "base64url").slice(0, 16);

export function digestNames(names: readonly string[]): Pick<Erasure, "digests" | "mostWords"> {
  const worded = names.map((name) => (name.match(WORD) ?? []).map(foldName));
  return {
    digests: [...new Set(worded.map((words) => digestOf(words.join(""))))],
    mostWords: worded.reduce((most, words) => Math.max(most, words.length), 0),
  };
}

/** A world's erasures. */
export class Erasures {
  readonly #byDigest = new Map<string, Erasure[]>();
  readonly #lastByPlayer = new Map<string, Erasure>();
  #mostWords = 0;
  /** Oldest first. */
  readonly all: Erasure[] = [];

  get last(): Erasure | undefined {
    return this.all.at(-1);
  }

  add(erasures: readonly Erasure[]): this {
    for (const erasure of erasures.filter(({ id }) => id > (this.last?.id ?? 0))) {
      this.all.push(erasure);
      this.#lastByPlayer.set(erasure.playerId, erasure);
      this.#mostWords = Math.max(this.#mostWords, erasure.mostWords);
      for (const digest of erasure.digests)
        this.#byDigest.set(digest, [...(this.#byDigest.get(digest) ?? []), erasure]);
    }
    return this;
  }

  lastOf(playerId: string | null | undefined): Erasure | undefined {
    return typeof playerId === "string" ? this.#lastByPlayer.get(playerId) : undefined;
  }

  /** Masks each erased name that stands as whole words in a text that is about its player, or older than its erasure. */
  maskText(text: string, written: Written = {}): string {
    if (!this.last) return text;
    const words = Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
      letters: foldName(word),
      start: index,
      end: index + word.length,
    }));
    let masked = "";
    let copiedTo = 0;
    for (const [position, { start }] of words.entries()) {
      let letters = "";
      for (const word of words.slice(position, position + this.#mostWords + EXTRA_WORDS)) {
        letters += word.letters;
        if (word.end <= copiedTo || !this.#isErased(letters, written)) continue;
        if (start >= copiedTo) masked += text.slice(copiedTo, start) + MASK;
        copiedTo = word.end;
      }
    }
    return masked + text.slice(copiedTo);
  }

  /** An audit row, or any part of one, as it may be shown. */
  maskRow<Row extends object>(row: Row, written: Written = row): Row {
    if (!this.last) return row;
    const mask = (value: unknown, field = ""): unknown => {
      if (typeof value === "string") return NAMING_FIELDS.has(field) ? this.maskText(value, written) : value;
      if (typeof value !== "object" || value === null) return value;
      if (Array.isArray(value)) return value.map((element) => mask(element, field));
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mask(inner, key)]));
    };
    // Only strings change, and only into strings.
    return mask(row) as Row;
  }

  #isErased(letters: string, { playerId, timeMs = 0 }: Written): boolean {
    const isDistinct = Buffer.byteLength(letters) >= SHORTEST_DISTINCT_NAME;
    const erasures = this.#byDigest.get(digestOf(letters)) ?? [];
    return erasures.some((erasure) => erasure.playerId === playerId || (isDistinct && timeMs <= erasure.timeMs));
  }
}
