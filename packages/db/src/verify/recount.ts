// The ledger, added up again and set against what is really stored.

import { UserError } from "@sexton/protocol";
import { type AccountKind, kindsOf, parcelsIn, type SlottedParcel } from "@sexton/sim";
import { DamagedBlock, type Db, inPages, readTogether } from "@sexton/sqlite";
import { gt } from "drizzle-orm";
import { isTestPlayer } from "../economy/flows.ts";
import type { ItemCounter } from "../economy/item-counts.ts";
import { allOpeningBalances } from "../ledger/opening-balances.ts";
import { readEntryPage } from "../ledger/read.ts";
import { players } from "../schema/index.ts";
import { readLiveDeaths } from "../world/deaths.ts";
import { readStandingGravestones } from "../world/gravestones.ts";
import { readHoldings } from "../world/holdings.ts";
import { readMeta, type WorldMeta } from "../world/meta.ts";
import { allGroundStacks } from "../world/stacks.ts";
import { type Balance, Balances } from "./balances.ts";
import type { HeldUnits } from "./held-units.ts";
import { type RecountPosition, readRecountPosition } from "./recount-position.ts";

const PAGE_ROWS = 5000;
const PAGE_ENTRIES = 20_000;

type Finder = (kind: AccountKind, accountId: string, parcels: readonly SlottedParcel[], test: boolean) => void;

export interface RecountResult {
  tick: number;
  /** What is stored beyond what the ledger accounts for: positive if duplicated, negative if lost. */
  surpluses: Balance[];
  /** Players whose holdings could not be read at all. Their items also show as lost. */
  unreadable: string[];
}

/** Remembers how far it has read, so that each recount adds only the entries since the last. */
export class Recount {
  readonly #db: Db;
  readonly #by: "account" | "item";
  readonly #expected: Balances;
  #throughEntry = -1;

  constructor(db: Db, by: "account" | "item") {
    this.#db = db;
    this.#by = by;
    this.#expected = new Balances(by);
  }

  /** Adds up one more page of the ledger in a short transaction. Returns how many entries are left. */
  advance(): number {
    return readTogether(this.#db, () => {
      const { prunedThroughEntry, counters } = readMeta(this.#db);
      if (this.#throughEntry < prunedThroughEntry) this.#restartFrom(prunedThroughEntry);
      const { entries, rest } = readEntryPage(this.#db, { from: this.#throughEntry + 1 }, { limit: PAGE_ENTRIES });
      for (const entry of entries) this.#expected.apply(entry);
      this.#throughEntry = entries.at(-1)?.id ?? this.#throughEntry;
      return entries.length < PAGE_ENTRIES || !rest ? 0 : Math.max(1, counters.ledgerEntry - this.#throughEntry);
    });
  }

  /** Call once `advance` has nothing left, since this holds one transaction for all that remains. */
  compare(units?: HeldUnits, counter?: ItemCounter): RecountResult {
    return readTogether(this.#db, () => {
      while (this.advance() > 0);
      const meta = readMeta(this.#db);
      const surpluses = new Balances(this.#by);
      const found: Finder = (kind, accountId, parcels, test) => {
        for (const parcel of parcels) surpluses.add(kind, accountId, parcel);
        units?.see(kind, accountId, parcels);
        if (!test) counter?.see(kind, accountId, parcels);
      };
      const unreadable = countPlayers(this.#db, meta, found);
      countWorld(this.#db, found);
      for (const balance of this.#expected) {
        surpluses.add(balance.kind, balance.accountId, balance, -balance.quantity);
        units?.compare(balance);
      }
      return { tick: meta.tick, surpluses: [...surpluses], unreadable };
    });
  }

  /** For a recount by item. `resume` goes on from here. */
  position(): RecountPosition {
    const totals = [...this.#expected].map(({ itemId, quantity }) => ({ itemId, quantity }));
    return { throughEntry: this.#throughEntry, totals };
  }

  /** A recount by item that goes on from the stored position, if there is one that can be read. */
  static resume(db: Db): Recount {
    const recount = new Recount(db, "item");
    try {
      const { throughEntry = -1, totals = [] } = readRecountPosition(db) ?? {};
      // By item, every account is the same one.
      for (const total of totals) recount.#expected.add("inventory", "", total);
      recount.#throughEntry = throughEntry;
    } catch (error) {
      if (!(error instanceof DamagedBlock)) throw error;
    }
    return recount;
  }

  #restartFrom(prunedThroughEntry: number): void {
    this.#expected.clear();
    for (const balance of allOpeningBalances(this.#db)) this.#expected.add(balance.kind, balance.accountId, balance);
    this.#throughEntry = prunedThroughEntry;
  }
}

function countPlayers(db: Db, meta: WorldMeta, found: Finder): string[] {
  const unreadable: string[] = [];
  const { serial, playerId } = players;
  const everyone = inPages<{ serial: number; playerId: string }>((last) =>
    db
      .select({ serial, playerId })
      .from(players)
      .where(gt(serial, last?.serial ?? 0))
      .orderBy(serial)
      .limit(PAGE_ROWS)
      .all(),
  );
  for (const { playerId } of everyone) {
    try {
      const holdings = readHoldings(db, playerId, meta);
      for (const kind of kindsOf(holdings)) found(kind, playerId, parcelsIn(holdings, kind), isTestPlayer(playerId));
    } catch (error) {
      if (!(error instanceof UserError || error instanceof TypeError || error instanceof SyntaxError)) throw error;
      unreadable.push(playerId);
    }
  }
  return unreadable;
}

/** All that no player holds. */
export function countWorld(db: Db, found: Finder): void {
  for (const { deathId, lock, test } of readLiveDeaths(db)) {
    found("lock", deathId, lock?.held ?? [], test);
    found("kept", deathId, lock?.heldKept ?? [], test);
  }
  for (const { gravestoneId, items, playerId } of readStandingGravestones(db))
    found("gravestone", gravestoneId, items, isTestPlayer(playerId));
  for (const stack of allGroundStacks(db)) found("ground", stack.entityId, [stack], stack.test);
}
