// A death's fates are a fold over its ledger entries, so they can always be proved from the ledger.
import type { LedgerEntry } from "../ledger/entry.ts";
import { assert } from "../world/assert.ts";
import { DESTRUCTION_CAUSES, type Death, type Fate, type FateKind } from "../world/records.ts";

type Outcome = Pick<Fate, "fate" | "by" | "cause">;

/** The fates of units that still exist somewhere outside every player's holdings. */
export const STANDING_FATES: readonly FateKind[] = ["locked", "gravestone", "ground"];

export function applyToFates({ fates, playerId }: Pick<Death, "fates" | "playerId">, entry: LedgerEntry): void {
  // Kept units are `kept` from the moment of death, wherever the respawn puts them.
  if (entry.fromKind === "kept") return;
  const before = fateLeft(entry);
  if (before) removeUnits(fates, before, entry);

  const { itemId, quantity, stacked, tick } = entry;
  const outcome = fateReached(entry, playerId);
  const alike = fates.find(
    (known) =>
      known.itemId === itemId &&
      known.tick === tick &&
      known.stacked === stacked &&
      known.fate === outcome.fate &&
      known.by === outcome.by &&
      known.cause === outcome.cause,
  );
  if (alike) alike.quantity += quantity;
  else fates.push({ itemId, quantity, stacked, ...outcome, tick });
}

/** Undefined for units that enter the death from the player who died. */
function fateLeft({ fromKind, fromId, toKind, toId }: LedgerEntry): FateKind | undefined {
  if (fromKind === "lock") return "locked";
  if (fromKind === "gravestone" || fromKind === "ground") return fromKind;
  if (fromKind === "source") return fromId === "minted" ? "taken" : "destroyed";
  return toKind === "sink" && toId === "reclaimed" ? "restored" : undefined;
}

function fateReached({ toKind, toId }: LedgerEntry, ownerId: string): Outcome {
  switch (toKind) {
    case "lock":
      return { fate: "locked" };
    case "kept":
    case "gravestone":
    case "ground":
      return { fate: toKind };
    case "delivery":
      return { fate: "restored" };
    case "sink":
      return { fate: "destroyed", cause: DESTRUCTION_CAUSES.find((cause) => cause === toId) };
    default:
      return toId === ownerId ? { fate: "recovered" } : { fate: "taken", by: toId };
  }
}

function removeUnits(fates: Fate[], kind: FateKind, { itemId, quantity }: LedgerEntry): void {
  let wanted = quantity;
  for (let index = 0; wanted > 0; index++) {
    const fate = fates[index];
    assert(fate, "units can leave only a fate that they have");
    if (fate.itemId !== itemId || fate.fate !== kind) continue;
    const units = Math.min(wanted, fate.quantity);
    wanted -= units;
    fate.quantity -= units;
    if (fate.quantity === 0) fates.splice(index--, 1);
  }
}

export function withFate({ fates }: Pick<Death, "fates">, ...kinds: readonly FateKind[]): Fate[] {
  return fates.filter(({ fate }) => kinds.includes(fate));
}
