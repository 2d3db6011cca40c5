import { createHash } from "node:crypto";
import type { Rule } from "./check-rules.ts";

/** What the first row of a chain follows. */
export const CHAIN_START = "";

/** The hash of a row with these fields, in a fixed order, that follows a row with hash `previous`. */
export function chainHash(previous: string, fields: readonly unknown[]): string {
  return createHash("sha256")
    .update(JSON.stringify([previous, ...fields]))
    .digest("base64url");
}

export interface ChainLink {
  id: number;
  hash: string;
  fields: readonly unknown[];
}

/** Checks rows, oldest first, against their hashes and against the recorded end of the chain. */
export function checkChain(
  name: string,
  links: Iterable<ChainLink>,
  endHash: string,
): { rows: number; problems: string[] } {
  const problems: string[] = [];
  let previous = { id: 0, hash: CHAIN_START };
  let rows = 0;
  for (const link of links) {
    if (link.id !== previous.id + 1)
      problems.push(`${name}: the rows between ${previous.id} and ${link.id} are missing`);
    else if (link.hash !== chainHash(previous.hash, link.fields))
      problems.push(`${name}: row ${link.id} was changed after it was written`);
    previous = link;
    rows++;
  }
  if (previous.hash !== endHash) problems.push(`${name}: row ${previous.id} is not the row that the chain ended with`);
  return { rows, problems };
}

/** A chain is read from row 1, so no hash would cover these. */
export const noRowsBeforeChain = (name: string): Rule =>
  `select format('${name}: row %d is no part of the chain', id) from audit where id < 1`;
