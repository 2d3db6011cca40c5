// The ledger, added up again and set against what is really stored.
import { HOLDING_KINDS, parcelsIn } from "@sexton/sim";
import { gt, sql } from "drizzle-orm";
import { type Db, readTogether } from "../connection/connect.ts";
import { inPages } from "../connection/statements.ts";
import { deaths, gravestones, ledger, openingBalances, players } from "../schema/index.ts";
import { UserError } from "../user-error.ts";
import { readHoldings } from "../world/holdings.ts";
import { readMeta, type WorldMeta } from "../world/meta.ts";
import { IS_LIVE_DEATH, IS_STANDING } from "../world/reads.ts";
import { allGroundStacks } from "../world/stacks.ts";
import { type Balance, Balances } from "./balances.ts";

const PAGE_ROWS = 5000;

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
      const { id, itemId, quantity, fromKind, fromId, toKind, toId } = ledger;
      const entries = this.#db
        .select({ id, itemId, quantity, fromKind, fromId, toKind, toId })
        .from(ledger)
        .where(gt(id, this.#throughEntry))
        .orderBy(id)
        .limit(PAGE_ROWS)
        .all();
      for (const entry of entries) this.#expected.apply(entry);
      this.#throughEntry = entries.at(-1)?.id ?? this.#throughEntry;
      return entries.length < PAGE_ROWS ? 0 : Math.max(1, counters.ledgerEntry - this.#throughEntry);
    });
  }

  /** Call once `advance` has nothing left, since this holds one transaction for all that remains. */
  compare(): RecountResult {
    return readTogether(this.#db, () => {
      while (this.advance() > 0);
      const meta = readMeta(this.#db);
      const surpluses = new Balances(this.#by);
      const unreadable = countPlayers(this.#db, meta, surpluses);
      countWorld(this.#db, surpluses);
      for (const { kind, accountId, itemId, quantity } of this.#expected)
        surpluses.add(kind, accountId, itemId, -quantity);
      return { tick: meta.tick, surpluses: [...surpluses], unreadable };
    });
  }

  #restartFrom(prunedThroughEntry: number): void {
    this.#expected.clear();
    const rowid = sql<number>`rowid`;
    const rows = inPages<{ rowid: number; balance: Balance }>((last) =>
      this.#db
        .select({ rowid, balance: openingBalances })
        .from(openingBalances)
        .where(gt(rowid, last?.rowid ?? 0))
        .orderBy(rowid)
        .limit(PAGE_ROWS)
        .all(),
    );
    for (const { balance } of rows)
      this.#expected.add(balance.kind, balance.accountId, balance.itemId, balance.quantity);
    this.#throughEntry = prunedThroughEntry;
  }
}

function countPlayers(db: Db, meta: WorldMeta, found: Balances): string[] {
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
      for (const kind of HOLDING_KINDS) {
        for (const { itemId, quantity } of parcelsIn(holdings, kind)) found.add(kind, playerId, itemId, quantity);
      }
    } catch (error) {
      if (!(error instanceof UserError || error instanceof TypeError)) throw error;
      unreadable.push(playerId);
    }
  }
  return unreadable;
}

function countWorld(db: Db, found: Balances): void {
  for (const { deathId, lock } of db
    .select({ deathId: deaths.deathId, lock: deaths.lock })
    .from(deaths)
    .where(IS_LIVE_DEATH)
    .all()) {
    for (const { itemId, quantity } of lock?.held ?? []) found.add("lock", deathId, itemId, quantity);
    for (const { itemId, quantity } of lock?.heldKept ?? []) found.add("kept", deathId, itemId, quantity);
  }
  for (const { gravestoneId, items } of db.select().from(gravestones).where(IS_STANDING).all()) {
    for (const { itemId, quantity } of items) found.add("gravestone", gravestoneId, itemId, quantity);
  }
  for (const { entityId, itemId, quantity } of allGroundStacks(db)) found.add("ground", entityId, itemId, quantity);
}
