// For tests: ledgers that no game would write, and changes to a stored one.
import type { AccountKind, LedgerEntry } from "@sexton/sim";
import { type Db, writeTogether } from "@sexton/sqlite";
import { ledgerIndex, ledgerOrdinary, ledgerPermanent, ledgerSpans } from "../schema/index.ts";
import { appendEntries } from "./append.ts";
import { readEntries } from "./read.ts";
import { seriesOf } from "./series.ts";
import { unsavedOf } from "./unsaved.ts";

/** Makes a connection read the file again, as a new one would. */
export function forgetLedger(db: Db): void {
  for (const series of Object.values(seriesOf(db))) series.forget();
  unsavedOf(db).forget();
}

/** Stores other entries with checksums that hold, as a bug in the writer would. */
export function editLedger(db: Db, edit: (entries: LedgerEntry[]) => LedgerEntry[]): void {
  writeTogether(db, () => {
    const entries = edit(readEntries(db, {}));
    for (const table of [ledgerOrdinary, ledgerPermanent, ledgerIndex, ledgerSpans]) db.delete(table).run();
    forgetLedger(db);
    appendEntries(db, entries);
  });
}

export const withoutEntries = (isLost: (entry: LedgerEntry) => boolean) => (db: Db) =>
  editLedger(db, (entries) => entries.filter((entry) => !isLost(entry)));

export const withEntryChanged = (id: number, change: Partial<LedgerEntry>) => (db: Db) =>
  editLedger(db, (entries) => entries.map((entry) => (entry.id === id ? { ...entry, ...change } : entry)));

/** Gives whole numbers below a bound, the same ones for the same seed. */
export function seeded(seed: number): (bound: number) => number {
  let state = seed;
  return (bound) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
}

/**
 * Entries of every kind, 50 a tick, whose clock is set back an hour for a while. Those with an id are heavy with data,
 * so that a few thousand entries fill several spans of permanent blocks.
 */
export function variedEntries(count: number, seed: number): LedgerEntry[] {
  const below = seeded(seed);
  return Array.from({ length: count }, (_, index) => {
    const [id, tick] = [index + 1, Math.floor(index / 50)];
    const player = (): [AccountKind, string] => [
      below(4) ? "inventory" : "container:bank",
      `p${below(below(900) + 1)}`,
    ];
    const ground = (): [AccountKind, string] => ["ground", `ground_${1 + Math.floor(index / 8) + below(40)}`];
    const [fromKind, fromId] = [player, ground][below(3)]?.() ?? ["source", "grant"];
    const [toKind, toId] = [player, ground][below(3)]?.() ?? ["sink", "consumed"];
    const onGround = fromKind === "ground" || toKind === "ground";
    const entry: LedgerEntry = {
      id,
      tick,
      timeMs: 1e12 + tick * 6000 - (tick % 500 >= 400 ? 3_600_000 : 0),
      itemId: `item${below(below(700) + 1)}`,
      quantity: 1 + below(1000),
      stacked: below(2) === 0,
      fromKind,
      fromId,
      toKind,
      toId,
      reason: below(2000) ? "trade" : "quest",
      deathId: below(20) ? null : `death_${1 + Math.floor(index / 300) + below(3)}`,
      tileKey: onGround ? `${below(40) - 20}_${below(2) * 1024}${below(5) ? "" : "@cellar"}` : null,
      transaction: id - (index % 5),
    };
    if (below(40) === 0) Object.assign(entry, { instanceId: `unit-${below(300)}`, data: { note: "x".repeat(3000) } });
    if (entry.instanceId && below(10) === 0) entry.copyOf = `unit-${below(300)}`;
    return entry;
  });
}

export function appendInTicks(db: Db, entries: readonly LedgerEntry[], entriesATick: number): void {
  writeTogether(db, () => {
    for (let at = 0; at < entries.length; at += entriesATick) appendEntries(db, entries.slice(at, at + entriesATick));
  });
}
