import { countEntriesToRecall } from "@sexton/db";
import { MAX_WORK } from "@sexton/protocol";
import { type CatalogIndex, type Input, playersNamedBy, workOf } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { workOfRepeats } from "../engine/repeats.ts";

/** Loading and logging this many entries of a container takes about as long as moving one stack. */
const ENTRIES_PER_WORK = 2;

/** The greatest of its costs and not their sum, so that a request which was let in is let in again when it is resent. */
export function workOfRequest(db: Db, catalog: CatalogIndex, inputs: readonly Input[]): number {
  return Math.max(workOf(catalog, inputs), workOfRepeats(db, inputs), workOfRecalls(db, catalog, inputs));
}

/** A command of a few bytes loads the whole bank of a player who is offline. Counting stops once past the limit. */
function workOfRecalls(db: Db, { rules }: CatalogIndex, inputs: readonly Input[]): number {
  if (Object.keys(rules.containers).length === 0) return 0;
  const playerIds = [...new Set(inputs.flatMap(playersNamedBy))].filter((id) => id !== undefined);
  return Math.ceil(countEntriesToRecall(db, playerIds, (MAX_WORK + 1) * ENTRIES_PER_WORK) / ENTRIES_PER_WORK);
}
