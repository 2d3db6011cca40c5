import { isDeepStrictEqual } from "node:util";
import { applyToFates, BrokenInvariant, countUnits, type Death, type Fate, totalItems } from "@sexton/sim";
import { eq, gt, sql } from "drizzle-orm";
import { type Db, readTogether } from "../connection/connect.ts";
import { perConnection } from "../connection/statements.ts";
import { deaths, ledger } from "../schema/index.ts";
import { toDeath } from "../world/records.ts";

const PAGE_ROWS = 500;

const entriesOfDeath = perConnection((db) =>
  db
    .select()
    .from(ledger)
    .where(eq(ledger.deathId, sql.placeholder("deathId")))
    .orderBy(ledger.id)
    .prepare(),
);

/** Checks that each death's fates cover what was carried and follow from its ledger entries. */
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
      for (const death of page.map(toDeath)) {
        if (!coversWhatWasCarried(death))
          problems.push(`${death.deathId}: its fates don't add up to what the player carried`);
        else if (!followsFromLedger(db, death))
          problems.push(`${death.deathId}: its fates don't follow from its ledger entries`);
      }
      checked += page.length;
      return page.at(-1)?.serial;
    });
  }
  return { deaths: checked, problems };
}

function coversWhatWasCarried({ fates, carried }: Death): boolean {
  return totalItems([...fates, ...carried]).every(
    ({ itemId }) => countUnits(fates, itemId) === countUnits(carried, itemId),
  );
}

function followsFromLedger(db: Db, { deathId, playerId, lock, fates: stored }: Death): boolean {
  const entries = entriesOfDeath(db).all({ deathId });
  if (!lock) return entries.length === 0 && stored.every(({ fate }) => fate === "kept");
  const fates: Fate[] = [];
  try {
    for (const entry of entries) applyToFates({ fates, playerId }, entry);
  } catch (error) {
    if (error instanceof BrokenInvariant) return false;
    throw error;
  }
  return isDeepStrictEqual(fates, stored);
}
