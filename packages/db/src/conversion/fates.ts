// Format 1 doesn't say how a unit was restored, and the first release stored a reclaimed copy as `destroyed`.

import { FATE_KINDS } from "@sexton/protocol";
import { type Death, type Fate, withFate } from "@sexton/sim";
import { DamagedBlock, type Db } from "@sexton/sqlite";
import { readDeathEntries } from "../ledger/read.ts";
import { sameUnits } from "../verify/fates.ts";
import { foldFates } from "../world/fold-fates.ts";

/** A death's fates as this release folds them. Those of a damaged death stay as they are, for `verify` to name. */
export function refoldedFates(converted: Db, { deathId, playerId, fates }: Death): Fate[] {
  if (!fates.some(({ fate, cause }) => fate === "restored" || cause === "reclaimed")) return fates;
  try {
    const folded = foldFates(playerId, readDeathEntries(converted, deathId));
    return folded && agreeButForCopies(folded, fates) ? folded : fates;
  } catch (error) {
    if (error instanceof DamagedBlock) return fates;
    throw error;
  }
}

/** The first release's fold differs only in whether a lost unit is `taken` or `destroyed`, and in its notes. */
function agreeButForCopies(folded: Fate[], stored: Fate[]): boolean {
  return FATE_KINDS.filter((kind) => kind !== "taken" && kind !== "destroyed").every((kind) =>
    sameUnits(withFate({ fates: folded }, kind), withFate({ fates: stored }, kind)),
  );
}
