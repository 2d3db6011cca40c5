import type { AccountKind } from "@sexton/sim";
import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { flag } from "./columns.ts";

/** Player indexes lead with the span, so that a tick's inserts touch few pages however long the ledger is. */
export const LEDGER_SPAN = 50_000;

/** Not `not in (…)`, for which SQLite would build a temporary table at every insert. */
const isPlayers = (kind: string) =>
  ["source", "sink", "ground", "gravestone", "lock", "kept"].map((other) => `${kind} <> '${other}'`).join(" and ");

export const ledger = sqliteTable(
  "ledger",
  {
    id: integer().primaryKey(),
    tick: integer().notNull(),
    timeMs: integer().notNull(),
    itemId: text().notNull(),
    quantity: integer().notNull(),
    stacked: flag(),
    fromKind: text().$type<AccountKind>().notNull(),
    fromId: text().notNull(),
    toKind: text().$type<AccountKind>().notNull(),
    toId: text().notNull(),
    reason: text().notNull(),
    deathId: text(),
    /** Where it lay, if either side is the ground. A stack's own row goes when the stack does. */
    tileKey: text(),

    span: integer().generatedAlwaysAs(sql.raw(`id / ${LEDGER_SPAN}`)),
    /** The player whose holdings changed. In a trade, the giver. */
    playerId: text().generatedAlwaysAs(
      sql.raw(`case when ${isPlayers("from_kind")} then from_id when ${isPlayers("to_kind")} then to_id end`),
    ),
    /** The player who received, in a trade. */
    receiverId: text().generatedAlwaysAs(
      sql`case when from_kind = 'inventory' and to_kind = 'inventory' then to_id end`,
    ),
  },
  (table) => [
    index("ledger_by_player").on(table.span, table.playerId).where(sql`player_id is not null`),
    index("ledger_by_receiver").on(table.span, table.receiverId).where(sql`receiver_id is not null`),
    index("ledger_by_death").on(table.deathId).where(sql`death_id is not null`),
    // Shows who took a dropped item, or that it despawned.
    index("ledger_from_ground").on(table.fromId).where(sql`from_kind = 'ground'`),
  ],
);

/** What the pruned part of the ledger added up to, by account. Sources and sinks are left out. */
export const openingBalances = sqliteTable(
  "opening_balances",
  {
    kind: text().$type<AccountKind>().notNull(),
    accountId: text().notNull(),
    itemId: text().notNull(),
    quantity: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.accountId, table.kind, table.itemId] })],
);
