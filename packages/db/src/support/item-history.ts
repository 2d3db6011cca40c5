// A player's ledger entries, gathered into the things that they did and that were done to them.
import { type ItemStack, isHoldingKind, totalItems } from "@sexton/sim";
import { eq } from "drizzle-orm";
import { type Db, readTogether } from "../connection/connect.ts";
import type { Page } from "../live/page.ts";
import { deaths } from "../schema/index.ts";
import { readMeta } from "../world/meta.ts";
import { type DropOutcome, readDropOutcome } from "./drop-outcomes.ts";
import type { PageRequest } from "./paging.ts";
import { type Entry, entriesNewestFirst, firstEntrySince, timeOfEntryFrom } from "./player-entries.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";

type Gain = "granted" | "gathered" | "exchanged_in" | "received" | "picked_up" | "looted" | "kept" | "delivered";
type Owed = "restored" | "compensated" | "held_over";
const LOSSES = ["died", "dropped", "consumed", "exchanged_out", "gave", "reclaimed"] as const;
type Loss = (typeof LOSSES)[number];
export type Deed = Gain | Owed | Loss | "equipped" | "unequipped";

export interface HistoryLine {
  /** Of its oldest ledger entry. */
  entryId: number;
  tick: number;
  timeMs: number;
  deed: Deed;
  items: ItemStack[];
  /** The ledger's reason: the game's own words for a grant, an exchange or a consumption. */
  reason: string;
  deathId: string | null;
  /** The other side of a trade, or the player whose death left what was picked up. */
  other: PlayerRef | null;
  tileKey: string | null;
  /** For a drop. */
  outcome: DropOutcome | null;
}

function deedOf(entry: Entry, playerId: string): Deed {
  const gives = isHoldingKind(entry.fromKind) && entry.fromId === playerId;
  if (gives) return deedOfGiver(entry);
  if (entry.toKind === "delivery") {
    if (entry.fromKind === "source" && entry.fromId === "compensation") return "compensated";
    return entry.deathId !== null && entry.reason === "restore" ? "restored" : "held_over";
  }
  switch (entry.fromKind) {
    case "source":
      if (entry.fromId === "exchange") return "exchanged_in";
      return entry.fromId === "gather" ? "gathered" : "granted";
    case "ground":
      return "picked_up";
    case "gravestone":
      return "looted";
    case "kept":
      return "kept";
    default:
      return "received";
  }
}

function deedOfGiver({ fromKind, toKind, toId, deathId }: Entry): Deed {
  if (toKind === "sink" && toId === "reclaimed") return "reclaimed";
  if (deathId !== null) return "died";
  if (toKind === "sink") return toId === "exchange" ? "exchanged_out" : "consumed";
  if (toKind === "ground") return "dropped";
  if (toKind !== "inventory") return "equipped";
  if (fromKind === "inventory") return "gave";
  return fromKind === "delivery" ? "delivered" : "unequipped";
}

/** Neighbouring entries with one key make one line. Each item of a drop gets its own, to show its own outcome. */
function lineKey(entry: Entry, deed: Deed): string {
  const ofDrop = deed === "dropped" ? [entry.itemId, entry.tileKey] : [];
  return JSON.stringify([entry.tick, deed, entry.reason, entry.deathId, entry.playerId, entry.receiverId, ofDrop]);
}

function otherPlayerId(db: Db, entry: Entry, deed: Deed): string | undefined {
  if (deed === "gave") return entry.toId;
  if (deed === "received") return entry.fromId;
  if (deed !== "picked_up" || entry.deathId === null) return undefined;
  return db.select({ playerId: deaths.playerId }).from(deaths).where(eq(deaths.deathId, entry.deathId)).get()?.playerId;
}

interface Run {
  key: string;
  oldest: Entry;
  /** Oldest first. */
  entries: Entry[];
}

function toLine(db: Db, playerId: string, { oldest, entries }: Run): HistoryLine {
  const { id, tick, timeMs, reason, deathId, tileKey } = oldest;
  const deed = deedOf(oldest, playerId);
  const otherId = otherPlayerId(db, oldest, deed);
  const other = otherId === undefined ? null : playerRef(db, otherId);
  const outcome = deed === "dropped" ? readDropOutcome(db, entries) : null;
  return { entryId: id, tick, timeMs, deed, items: totalItems(entries), reason, deathId, other, tileKey, outcome };
}

export interface HistoryRequest extends PageRequest {
  playerId: string;
  itemIds?: string[];
  lossesOnly?: boolean;
  /** Both ends are included. */
  fromMs?: number;
  toMs?: number;
  /** How long to look for a page's worth of lines. A rare item in a long ledger may take several pages to reach. */
  budgetMs?: number;
}

export interface HistoryPage extends Page<HistoryLine> {
  /** Set when the page was cut short by `budgetMs`: the time that it looked back to. */
  searchedBackToMs: number | null;
  /** Before this time only the entries of deaths are kept. Null if nothing has been pruned. */
  prunedBeforeMs: number | null;
}

const DEFAULT_BUDGET_MS = 30;

/** Newest first. */
export function readItemHistory(db: Db, request: HistoryRequest): HistoryPage {
  const { playerId, itemIds, lossesOnly, fromMs, toMs, cursor, limit, budgetMs = DEFAULT_BUDGET_MS } = request;
  const deadline = performance.now() + budgetMs;
  return readTogether(db, () => {
    const meta = readMeta(db);
    const lastId = meta.counters.ledgerEntry;
    const from = fromMs === undefined ? 1 : firstEntrySince(db, fromMs, lastId);
    const end = toMs === undefined ? lastId + 1 : firstEntrySince(db, toMs + 1, lastId);
    const prunedBeforeMs =
      meta.prunedThroughEntry === 0 ? null : (timeOfEntryFrom(db, meta.prunedThroughEntry + 1) ?? meta.timeMs);

    const runs: Run[] = [];
    const page = (before: number | null, searchedBackToMs: number | null = null): HistoryPage => {
      const rows = runs.map((run) => toLine(db, playerId, run));
      return { rows, nextCursor: before === null ? null : String(before), searchedBackToMs, prunedBeforeMs };
    };
    const range = { playerId, itemIds, from, before: Math.min(end, cursor ?? end) };
    for (const { entries, backTo } of entriesNewestFirst(db, range)) {
      for (const entry of entries) {
        const deed = deedOf(entry, playerId);
        if (lossesOnly && !LOSSES.some((loss) => loss === deed)) continue;
        const key = lineKey(entry, deed);
        const run = runs.at(-1);
        if (run?.key === key) {
          run.oldest = entry;
          run.entries.unshift(entry);
        } else if (runs.length < limit) runs.push({ key, oldest: entry, entries: [entry] });
        else return page(entry.id + 1);
      }
      if (backTo > from && performance.now() >= deadline) return page(backTo, timeOfEntryFrom(db, backTo));
    }
    return page(null);
  });
}
