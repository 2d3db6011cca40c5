/** In shorter names one letter is often the whole difference, as in `minX` and `minZ`. */
const MIN_LENGTH_FOR_TYPOS = 5;

const bare = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "");

/** Whether `written` is `known` in another case, with other separators, or with one slip of the keyboard. */
export function resembles(written: string, known: string): boolean {
  if (Math.abs(written.length - known.length) > 4) return false;
  const [one, other] = [bare(written), bare(known)];
  return one === other || (known.length >= MIN_LENGTH_FOR_TYPOS && isOneEditApart(one, other));
}

function isOneEditApart(one: string, other: string): boolean {
  if (Math.abs(one.length - other.length) > 1) return false;
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  const sameFrom = (inOne: number, inOther: number) => one.slice(at + inOne) === other.slice(at + inOther);
  const swapped = one[at] === other[at + 1] && one[at + 1] === other[at];
  return sameFrom(1, 1) || sameFrom(1, 0) || sameFrom(0, 1) || (swapped && sameFrom(2, 2));
}
