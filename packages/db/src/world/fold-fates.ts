import { applyToFates, BrokenInvariant, type Fate, type LedgerEntry } from "@sexton/sim";

/** The fates that a death's entries give, or undefined if they move units that the death never had. */
export function foldFates(playerId: string, entries: readonly LedgerEntry[]): Fate[] | undefined {
  const fates: Fate[] = [];
  try {
    for (const entry of entries) applyToFates({ fates, playerId }, entry);
  } catch (error) {
    if (error instanceof BrokenInvariant) return undefined;
    throw error;
  }
  return fates;
}
