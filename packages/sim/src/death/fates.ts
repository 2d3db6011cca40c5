// A death's fates are a fold over its ledger entries, so they can always be proved from the ledger.

import { DESTRUCTION_CAUSES, type FateKind } from "@sexton/protocol";
import { isHoldingKind, type LedgerEntry } from "../ledger/entry.ts";
import { isAlike } from "../ledger/parcels.ts";
import { priced } from "../ledger/worth.ts";
import { assert } from "../world/assert.ts";
import type { CarriedItem, Death, Fate } from "../world/records.ts";

type Outcome = Omit<Fate, "itemId" | "quantity" | "stacked" | "data" | "tick">;

/** The fates of units that still exist somewhere outside every player's holdings. */
export const STANDING_FATES: readonly FateKind[] = ["locked", "gravestone", "ground"];
/** Those of units that someone else has, or that no longer exist. */
export const LOST_FATES: readonly FateKind[] = ["taken", "destroyed"];
/** Those of units that the player never lost, or has back. Every fate is in just one of these three lists. */
export const RETURNED_FATES: readonly FateKind[] = ["kept", "recovered", "restored"];

export function applyToFates({ fates, playerId }: Pick<Death, "fates" | "playerId">, entry: LedgerEntry): void {
  // Kept units are `kept` from the moment of death, wherever the respawn puts them.
  if (entry.fromKind === "kept") return;
  const reached = fateReached(entry, playerId);
  const ways = waysOut(entry, playerId);
  if (ways.length === 0) {
    addUnits(fates, entry, entry.quantity, reached);
    return;
  }

  const leaving = { itemId: entry.itemId, instanceId: entry.copyOf ?? entry.instanceId };
  let wanted = entry.quantity;
  for (const leaves of ways) {
    for (const before of fates.filter((fate) => isAlike(fate, leaving) && leaves(fate))) {
      const units = Math.min(wanted, before.quantity);
      if (units === 0) break;
      wanted -= units;
      before.quantity -= units;
      if (before.quantity === 0) fates.splice(fates.indexOf(before), 1);
      addUnits(fates, entry, units, outcomeAfter(before, reached));
    }
  }
  assert(wanted === 0, "units can leave only a fate that they have");
}

const is = (kind: FateKind) => (fate: Fate) => fate.fate === kind;

/** A unit with an id is known for the one that was taken, whoever has it by now. */
export function wasTakenBy({ fate, by, instanceId }: Fate, holderId: string): boolean {
  return fate === "taken" && (by === holderId || instanceId !== undefined);
}

type Way = (fate: Fate) => boolean;

/** The fates that an entry's units come out of, in order. None for units that enter from the player who died. */
function waysOut({ fromKind, fromId, toKind, toId, undoes }: LedgerEntry, ownerId: string): Way[] {
  if (fromKind === "lock") return [is("locked")];
  if (fromKind === "gravestone" || fromKind === "ground") return [is(fromKind)];
  // Version 1 of the simulation recreated reclaimed copies, and its ledgers must still fold.
  if (fromKind === "source") return fromId === "minted" ? [is("taken")] : [is("destroyed"), is("taken")];
  if (fromId !== ownerId) return [(fate) => wasTakenBy(fate, fromId)];
  if (toKind !== "sink" || toId !== "reclaimed") return [];
  // Copies go first and the world's own deliveries last. A reclaim from before restores had ids names none.
  const undone: Way = ({ fate, restoredIn }) => fate === "restored" && restoredIn === undoes;
  return [
    (fate) => undone(fate) && fate.mintedFor !== undefined,
    (fate) => undone(fate) && fate.how !== "delivered",
    undone,
    ({ mintedFor }) => mintedFor !== undefined,
    is("restored"),
  ];
}

/** A copy never stands in for the original, which its taker still has: reclaiming the copy leaves the unit `taken`. */
function outcomeAfter({ by, instanceId, mintedFor, copyOf }: Fate, reached: Outcome): Outcome {
  if (reached.how === "returned") return { ...reached, takenBy: by };
  if (by !== undefined) {
    return { ...reached, how: "minted", mintedFor: by, ...(instanceId !== undefined && { copyOf: instanceId }) };
  }
  if (mintedFor === undefined) return reached;
  return { fate: "taken", by: mintedFor, ...(copyOf !== undefined && { instanceId: copyOf }) };
}

function fateReached(entry: LedgerEntry, ownerId: string): Outcome {
  const { toKind, toId } = entry;
  switch (toKind) {
    case "lock":
      return { fate: "locked" };
    case "kept":
    case "gravestone":
    case "ground":
      return { fate: toKind };
    case "delivery":
      return restoredBy(entry);
    case "sink":
      return { fate: "destroyed", cause: DESTRUCTION_CAUSES.find((cause) => cause === toId) };
    default:
      return toId === ownerId ? { fate: "recovered" } : { fate: "taken", by: toId };
  }
}

function restoredBy({ fromKind, reason, transaction }: LedgerEntry): Outcome {
  const fromTaker = isHoldingKind(fromKind);
  if (!fromTaker && reason !== "restore") return { fate: "restored", how: "delivered" };
  const how = fromTaker ? "returned" : fromKind === "source" ? "recreated" : "moved";
  return { fate: "restored", how, ...(transaction !== undefined && { restoredIn: transaction }) };
}

function addUnits(fates: Fate[], entry: LedgerEntry, quantity: number, outcome: Outcome): void {
  const { itemId, stacked, tick, instanceId, data } = entry;
  if (instanceId !== undefined) {
    fates.push({ itemId, quantity, stacked, instanceId, data, ...outcome, tick });
    return;
  }
  const alike = fates.find(
    (known) =>
      isAlike(known, entry) &&
      known.tick === tick &&
      known.stacked === stacked &&
      known.fate === outcome.fate &&
      known.by === outcome.by &&
      known.cause === outcome.cause &&
      known.how === outcome.how &&
      known.restoredIn === outcome.restoredIn &&
      known.takenBy === outcome.takenBy &&
      known.mintedFor === outcome.mintedFor,
  );
  if (alike) alike.quantity += quantity;
  else fates.push({ itemId, quantity, stacked, ...outcome, tick });
}

export function withFate({ fates }: Pick<Death, "fates">, ...kinds: readonly FateKind[]): Fate[] {
  return fates.filter(({ fate }) => kinds.includes(fate));
}

/** What the player does not have back, whether or not it still exists, at the values of the day. */
export function missingItems(death: Pick<Death, "carried" | "fates">): CarriedItem[] {
  return priced(withFate(death, ...STANDING_FATES, ...LOST_FATES), death.carried);
}
