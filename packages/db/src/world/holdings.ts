// Phase two of the persist, and the one way to read what a player holds.
import { applyToHoldings, BrokenInvariant, emptyHoldings, type Holdings } from "@sexton/sim";
import { and, eq, gt, sql } from "drizzle-orm";
import { type Db, readTogether, writeTogether } from "../connection/connect.ts";
import { prepareInsert } from "../connection/insert.ts";
import { damaged } from "../connection/problems.ts";
import { perConnection } from "../connection/statements.ts";
import { holdings, LEDGER_SPAN, ledger, world } from "../schema/index.ts";
import { readMeta, type WorldMeta } from "./meta.ts";

const statements = perConnection((db) => {
  const entriesOf = (player: typeof ledger.playerId | typeof ledger.receiverId) =>
    db
      .select()
      .from(ledger)
      .where(
        and(
          eq(ledger.span, sql.placeholder("span")),
          eq(player, sql.placeholder("playerId")),
          gt(ledger.id, sql.placeholder("after")),
        ),
      );
  return {
    saved: db
      .select()
      .from(holdings)
      .where(eq(holdings.playerId, sql.placeholder("playerId")))
      .prepare(),
    entries: entriesOf(ledger.playerId).unionAll(entriesOf(ledger.receiverId)).prepare(),
    save: prepareInsert(db, holdings, {
      onConflict: {
        key: holdings.playerId,
        update: ["throughEntry", "holdings"],
        when: sql`excluded.through_entry > holdings.through_entry`,
      },
    }),
    mark: db
      .update(world)
      .set({ savedThroughEntry: sql`${sql.placeholder("entry")}` })
      .prepare(),
  };
});

export const spanOf = (entryId: number) => Math.floor(entryId / LEDGER_SPAN);

/**
 * A player's saved row plus the ledger after its stamp. A save that failed or never ran therefore loses nothing.
 * Pass `meta` only from inside the transaction that read it.
 */
export function readHoldings(db: Db, playerId: string, meta?: WorldMeta): Holdings {
  if (!meta) return readTogether(db, () => readHoldings(db, playerId, readMeta(db)));
  const { saved, entries } = statements(db);
  try {
    const row = saved.get({ playerId });
    const held = row?.holdings ?? emptyHoldings();
    const after = Math.max(row?.throughEntry ?? 0, meta.savedThroughEntry);
    const last = meta.counters.ledgerEntry;
    for (let span = spanOf(after + 1); after < last && span <= spanOf(last); span++) {
      const unsaved = entries.all({ span, playerId, after }).sort((a, b) => a.id - b.id);
      for (const entry of unsaved) applyToHoldings(held, playerId, entry);
    }
    return held;
  } catch (error) {
    if (!(error instanceof BrokenInvariant || error instanceof SyntaxError)) throw error;
    throw damaged(db.$client.name, `the saved holdings of player ${JSON.stringify(playerId)} don't fit the ledger`);
  }
}

export interface HoldingsSave {
  players: { playerId: string; holdings: Holdings }[];
  /** The ledger position that those holdings reflect. */
  throughEntry: number;
  /** How far every player's row will then reflect the ledger. */
  savedThroughEntry: number;
}

/** Idempotent, and never replaces a newer row. */
export function saveHoldings(db: Db, { players, throughEntry, savedThroughEntry }: HoldingsSave): void {
  const { save, mark } = statements(db);
  writeTogether(db, () => {
    save(players.map(({ playerId, holdings }) => ({ playerId, holdings, throughEntry })));
    mark.run({ entry: savedThroughEntry });
  });
}

/** The players whose rows may lag the ledger, as after a crash between the two phases. */
export function playersBehind(db: Db): string[] {
  const rows = db
    .selectDistinct({ playerId: ledger.playerId, receiverId: ledger.receiverId })
    .from(ledger)
    .where(gt(ledger.id, readMeta(db).savedThroughEntry))
    .all();
  return [...new Set(rows.flatMap(({ playerId, receiverId }) => [playerId, receiverId]))].filter((id) => id !== null);
}
