/** In shorter names one letter is often the whole difference, as in `minX` and `minZ`. */
const MIN_LENGTH_FOR_TYPOS = 5;
const MAX_LENGTH_OF_SHORT_WORD = 5;
const MAX_EXTRA_SEPARATORS = 4;

const sameLetter = (one = "", other = "") => one.toLowerCase() === other.toLowerCase();
const bare = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "");

/** Whether `written` is `known` in another case, with other separators, or with one slip of the keyboard. */
export function resembles(written: string, known: string): boolean {
  // Most pairs end here, which matters: every absent field is compared with every present one.
  if (!sameLetter(written.at(0), known.at(0)) && !sameLetter(written.at(-1), known.at(-1))) return false;
  if (Math.abs(written.length - known.length) > MAX_EXTRA_SEPARATORS) return false;
  const [one, other] = [bare(written), bare(known)];
  return one === other || (known.length >= MIN_LENGTH_FOR_TYPOS && isOneEditApart(one, other));
}

/** In a short file name, another letter usually makes another word: `runes.json`, `roles.json`, `jobs.json`. */
export function resemblesFileName(written: string, known: string): boolean {
  if (!resembles(written, known)) return false;
  const [stem = "", knownStem = ""] = [written, known].map((name) => bare(name).split(".")[0]);
  if (knownStem.length > MAX_LENGTH_OF_SHORT_WORD || stem.length < knownStem.length) return true;
  const letters = (word: string) => [...word.replace(/(.)\1/g, "$1")].sort().join("");
  return !written.includes(".") || letters(stem) === letters(knownStem);
}

function isOneEditApart(one: string, other: string): boolean {
  if (Math.abs(one.length - other.length) > 1) return false;
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  const sameFrom = (inOne: number, inOther: number) => one.slice(at + inOne) === other.slice(at + inOther);
  const swapped = one[at] === other[at + 1] && one[at + 1] === other[at];
  return sameFrom(1, 1) || sameFrom(1, 0) || sameFrom(0, 1) || (swapped && sameFrom(2, 2));
}
