// The entries that saved holdings may not yet reflect.
import { isHoldingKind, type LedgerEntry } from "@sexton/sim";
import { type Db, perConnection } from "@sexton/sqlite";
import type { WorldMeta } from "../world/meta.ts";
import { readEntries, scanEntries } from "./read.ts";

/** Searching for one player, or finding an entry of theirs, costs about as much as sorting this many by player. */
const SEARCH_COST = 200;
/** Bounds the memory that they take once sorted. */
const MOST_SORTED = 500_000;

/** Each of an entry's players once. */
export function playersOf({ fromKind, fromId, toKind, toId }: LedgerEntry): string[] {
  const giver = isHoldingKind(fromKind) ? [fromId] : [];
  return isHoldingKind(toKind) && toId !== giver[0] ? [...giver, toId] : giver;
}

/**
 * A login asks for one player, and a search is quickest. A start or a recount asks for everyone, so once the searches
 * of one state of the ledger have cost as much as sorting its unsaved entries by player would, that is done instead.
 */
class Unsaved {
  readonly #db: Db;
  #state: { from: number; before: number; cost: number; byPlayer?: Map<string, LedgerEntry[]> } | undefined;

  constructor(db: Db) {
    this.#db = db;
  }

  /** Oldest first. Call inside the transaction that read `meta`. */
  entriesOf(playerId: string, afterEntry: number, { savedThroughEntry, counters }: WorldMeta): LedgerEntry[] {
    const [from, before] = [savedThroughEntry + 1, counters.ledgerEntry + 1];
    const first = Math.max(from, afterEntry + 1);
    if (first >= before) return [];
    if (this.#state?.from !== from || this.#state.before !== before) this.#state = { from, before, cost: 0 };
    const state = this.#state;
    if (before - from <= Math.min(state.cost, MOST_SORTED)) state.byPlayer ??= this.#sortByPlayer(from, before);
    if (state.byPlayer) return (state.byPlayer.get(playerId) ?? []).filter(({ id }) => id >= first);
    const found = readEntries(this.#db, { playerId, from: first, before });
    state.cost += SEARCH_COST * (1 + found.length);
    return found;
  }

  readonly forget = (): void => {
    this.#state = undefined;
  };

  #sortByPlayer(from: number, before: number): Map<string, LedgerEntry[]> {
    const byPlayer = new Map<string, LedgerEntry[]>();
    for (const { entries } of scanEntries(this.#db, { from, before })) {
      for (const entry of entries) {
        for (const playerId of playersOf(entry)) {
          const theirs = byPlayer.get(playerId);
          if (theirs) theirs.push(entry);
          else byPlayer.set(playerId, [entry]);
        }
      }
    }
    return byPlayer;
  }
}

export const unsavedOf = perConnection((db) => new Unsaved(db));
