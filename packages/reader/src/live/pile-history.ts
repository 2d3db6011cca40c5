import { readMeta } from "@sexton/db";
import { readEntryPage } from "@sexton/db/ledger";
import { readPlayerName } from "@sexton/db/live";
import { isHoldingKind, type LedgerEntry } from "@sexton/sim";
import { z } from "zod";
import { nameItem } from "../items.ts";
import { question } from "../question.ts";
import type { World } from "../world-file.ts";

const LIMITS = { limit: 20, budgetMs: 50 };

function viewMovement({ db, catalog }: World, entry: LedgerEntry) {
  const { id, tick, timeMs, reason, deathId, transaction = null } = entry;
  const arrived = entry.toKind === "ground";
  const other = arrived ? { kind: entry.fromKind, id: entry.fromId } : { kind: entry.toKind, id: entry.toId };
  return {
    ...{ id, tick, timeMs, reason, deathId, transaction, arrived },
    item: nameItem(catalog, entry),
    /** The account that the units came from or went to. */
    other,
    player: isHoldingKind(other.kind) ? { playerId: other.id, name: readPlayerName(db, other.id) } : null,
  };
}

/** All that reached or left a tile, newest first. */
export const pileHistory = question(
  z.object({ tileKey: z.string().max(400), cursor: z.coerce.number<string>().int().min(1).optional() }),
  (world, { tileKey, cursor }) => {
    const { entries, rest } = readEntryPage(world.db, { tileKey, before: cursor, newestFirst: true }, LIMITS);
    return {
      rows: entries.map((entry) => viewMovement(world, entry)),
      nextCursor: rest?.before?.toString() ?? null,
      pruned: readMeta(world.db).prunedThroughEntry > 0,
    };
  },
);
