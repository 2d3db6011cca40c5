// Phase two of the persist, and the one way to read what a player holds.
import { BrokenInvariant, catchUpHoldings, emptyHoldings, type Holdings } from "@sexton/sim";
import { DamagedBlock, type Db, damaged, perConnection, readTogether, writeUnflushed } from "@sexton/sqlite";
import { sql } from "drizzle-orm";
import { streamEntries } from "../ledger/read.ts";
import { playersOf, unsavedOf } from "../ledger/unsaved.ts";
import { namesOf } from "../names/names.ts";
import { world } from "../schema/index.ts";
import { readContainers } from "./containers.ts";
import { readMeta, type WorldMeta } from "./meta.ts";
import { readSavedHoldings, writeSavedHoldings } from "./saved-holdings.ts";

const markSaved = perConnection((db) =>
  db
    .update(world)
    .set({ savedThroughEntry: sql`${sql.placeholder("entry")}` })
    .prepare(),
);

/** All that a player holds. Pass `meta` only from inside the transaction that read it. */
export function readHoldings(db: Db, playerId: string, meta?: WorldMeta): Holdings {
  if (!meta) return readTogether(db, () => readHoldings(db, playerId, readMeta(db)));
  const held = readHoldingsButContainers(db, playerId, meta);
  const containers = readContainers(db, playerId);
  if (containers) held.containers = containers;
  return held;
}

/** A player's saved row plus the ledger after its stamp. A save that failed or never ran therefore loses nothing. */
export function readHoldingsButContainers(db: Db, playerId: string, meta?: WorldMeta): Holdings {
  if (!meta) return readTogether(db, () => readHoldingsButContainers(db, playerId, readMeta(db)));
  try {
    const row = readSavedHoldings(db, playerId);
    const held = row?.holdings ?? emptyHoldings();
    catchUpHoldings(held, playerId, unsavedOf(db).entriesOf(playerId, row?.throughEntry ?? 0, meta));
    return held;
  } catch (error) {
    if (error instanceof DamagedBlock) throw damaged(db.$client.name, error.message);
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

/**
 * Idempotent, and never replaces a newer row. It doesn't wait for the disk: a loss of power that takes it leaves the
 * ledger, and the next tick's commit flushes it.
 */
export function saveHoldings(db: Db, { players, throughEntry, savedThroughEntry }: HoldingsSave): void {
  writeUnflushed(db, () => {
    writeSavedHoldings(
      db,
      players.map(({ playerId, holdings }) => ({ playerId, holdings, throughEntry })),
    );
    markSaved(db).run({ entry: savedThroughEntry });
  });
}

/** A busy player changes every tick, and waiting up to this long turns those changes into one write. */
export const SAVE_TICKS = 32;
const NEIGHBOURS_SAVED_TOGETHER = 64;

/** The player's next turn after `tick`. Those whose rows share a page share a turn, so that a save rewrites few. */
export function nextSaveTick(db: Db, playerId: string, tick: number): number {
  const turn = Math.floor((namesOf(db).find(playerId) ?? 0) / NEIGHBOURS_SAVED_TOGETHER);
  return tick + SAVE_TICKS - ((tick + turn) % SAVE_TICKS);
}

/** The players whose rows may lag the ledger, as after a crash between the two phases. */
export function playersBehind(db: Db): string[] {
  const behind = new Set<string>();
  for (const { entries } of streamEntries(db, { from: readMeta(db).savedThroughEntry + 1 }))
    for (const playerId of entries.flatMap(playersOf)) behind.add(playerId);
  return [...behind];
}
