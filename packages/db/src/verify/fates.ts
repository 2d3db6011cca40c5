import { isDeepStrictEqual } from "node:util";
import type { ItemStack } from "@sexton/protocol";
import { countUnits, type Death, hasOpenLock, isLiveDeath, totalItems } from "@sexton/sim";
import { type Db, despiteDamage, readTogether } from "@sexton/sqlite";
import { gt } from "drizzle-orm";
import { readDeathEntries } from "../ledger/read.ts";
import { deaths } from "../schema/index.ts";
import { type DeathRow, toDeath } from "../world/deaths.ts";
import { foldFates } from "../world/fold-fates.ts";
import { deathIdOf } from "../world/ids.ts";

const PAGE_ROWS = 500;

/** Checks that each death's flags are right, and that its fates cover what was carried and follow from its ledger entries. */
export function checkFates(db: Db, onProgress: (checked: number) => void): { deaths: number; problems: string[] } {
  const problems: string[] = [];
  let checked = 0;
  for (let after: number | undefined = 0; after !== undefined; onProgress(checked)) {
    const from: number = after;
    after = readTogether(db, () => {
      const page = db
        .select()
        .from(deaths)
        .where(gt(deaths.serial, from))
        .orderBy(deaths.serial)
        .limit(PAGE_ROWS)
        .all();
      for (const row of page) problems.push(...despiteDamage(deathIdOf(row.number), () => checkDeath(db, row)));
      checked += page.length;
      return page.at(-1)?.serial;
    });
  }
  return { deaths: checked, problems };
}

function checkDeath(db: Db, row: DeathRow): string[] {
  const death = toDeath(db, row);
  const { deathId, lock } = death;
  const problems: string[] = [];
  // The worker loads a death, and finds a lock, by the stored flags.
  if (row.live !== isLiveDeath(death))
    problems.push(`${deathId} is marked as ${row.live ? "live, but is settled" : "settled, but is not"}`);
  if (row.lockOpen !== hasOpenLock(death))
    problems.push(
      `${deathId} is marked as ${row.lockOpen ? "locked, but its lock is not open" : "unlocked, but its lock is open"}`,
    );
  if (!row.live && lock && lock.held.length + lock.heldKept.length > 0)
    problems.push(`${deathId} is marked as settled, but its lock holds items`);
  if (!sameUnits(death.fates, death.carried))
    problems.push(`${deathId}: its fates don't add up to what the player carried`);
  else if (!followsFromLedger(db, death)) problems.push(`${deathId}: its fates don't follow from its ledger entries`);
  return problems;
}

export function sameUnits(some: readonly ItemStack[], others: readonly ItemStack[]): boolean {
  return totalItems([...some, ...others]).every(
    ({ itemId }) => countUnits(some, itemId) === countUnits(others, itemId),
  );
}

function followsFromLedger(db: Db, { deathId, playerId, lock, fates: stored }: Death): boolean {
  const entries = readDeathEntries(db, deathId);
  if (!lock) return entries.length === 0 && stored.every(({ fate }) => fate === "kept");
  return isDeepStrictEqual(foldFates(playerId, entries), stored);
}
