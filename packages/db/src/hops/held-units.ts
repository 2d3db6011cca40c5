// Where the units with ids are, so that the fleet check can find one that is in two worlds.
import type { Page } from "@sexton/protocol";
import { type AccountKind, kindsOf, type Parcel, parcelsIn } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { gt } from "drizzle-orm";
import { readEntries } from "../ledger/read.ts";
import { players } from "../schema/index.ts";
import { Balances } from "../verify/balances.ts";
import { countWorld } from "../verify/recount.ts";
import { readHoldings } from "../world/holdings.ts";
import { readMeta } from "../world/meta.ts";

export interface UnitHolder {
  instanceId: string;
  itemId: string;
  kind: AccountKind;
  /** A player, a death, a gravestone or a ground stack, as `kind` says. */
  accountId: string;
}

const PLAYERS_PER_PAGE = 2000;
/** A page ends with the player who takes it past this many entries read, with or without ids. */
const ENTRIES_PER_PAGE = 50_000;

/** One row a unit. Players come first, and the last page has what no player holds. */
export function listHeldUnits(db: Db, after = 0): Page<UnitHolder> {
  const meta = readMeta(db);
  const rows: UnitHolder[] = [];
  let entries = 0;
  const found = (kind: AccountKind, accountId: string, parcels: readonly Parcel[]) => {
    entries += parcels.length;
    for (const { instanceId, itemId } of parcels)
      if (instanceId !== undefined) rows.push({ instanceId, itemId, kind, accountId });
  };

  const { serial, playerId } = players;
  const page = db.select({ serial, playerId }).from(players).where(gt(serial, after)).orderBy(serial);
  for (const [index, player] of page.limit(PLAYERS_PER_PAGE).all().entries()) {
    const holdings = readHoldings(db, player.playerId, meta);
    for (const kind of kindsOf(holdings)) found(kind, player.playerId, parcelsIn(holdings, kind));
    if (entries >= ENTRIES_PER_PAGE || index === PLAYERS_PER_PAGE - 1)
      return { rows, nextCursor: String(player.serial) };
  }
  countWorld(db, found);
  return { rows, nextCursor: null };
}

/** By the ledger, which keeps a unit's entries for ever. None for a unit that has left or was destroyed. */
export function findHolders(db: Db, instanceId: string): UnitHolder[] {
  const balances = new Balances();
  for (const entry of readEntries(db, { instanceId })) if (entry.instanceId === instanceId) balances.apply(entry);
  return [...balances].flatMap(({ itemId, kind, accountId, quantity }) =>
    Array.from({ length: quantity }, () => ({ instanceId, itemId, kind, accountId })),
  );
}
