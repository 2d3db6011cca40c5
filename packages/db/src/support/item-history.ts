// A player's ledger entries, gathered into the things that they did and that were done to them.

import type { ItemStack, Page } from "@sexton/protocol";
import {
  type AccountKind,
  containerOf,
  crossesWorlds,
  isContainerKind,
  isHoldingKind,
  itemKey,
  type LedgerEntry,
  totalItems,
} from "@sexton/sim";
import { type Db, readTogether } from "@sexton/sqlite";
import { budgetOf } from "../ledger/budget.ts";
import { readFirstEntry, scanEntries } from "../ledger/read.ts";
import { type Crossing, readCrossing } from "../tracing/crossings.ts";
import { readDeathsPlayer } from "../world/deaths.ts";
import { readMeta } from "../world/meta.ts";
import { type DropOutcome, readDropOutcome } from "./drop-outcomes.ts";
import type { PageRequest } from "./paging.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";

type Gain =
  "imported" | "granted" | "gathered" | "exchanged_in" | "received" | "picked_up" | "looted" | "kept" | "delivered";
type Owed = "restored" | "returned" | "compensated" | "held_over";
const LOSSES = [
  "died",
  "dropped",
  "consumed",
  "exchanged_out",
  "gave",
  "reclaimed",
  "confiscated",
  "taken_back",
  "retired",
] as const;
type Loss = (typeof LOSSES)[number];
type Travel = "hopped_out" | "hopped_in" | "called_back" | "revived" | "parcel_out" | "parcel_in" | "set_aside";
export type Activity = Gain | Owed | Loss | Travel | "equipped" | "unequipped" | "moved" | "updated";

export interface HistoryLine {
  /** Of its oldest ledger entry. */
  entryId: number;
  tick: number;
  timeMs: number;
  activity: Activity;
  items: ItemStack[];
  /** The player's own places that the items left and reached: `inventory`, `equipment`, `delivery` or a container. */
  from: string | null;
  to: string | null;
  /** The ledger's reason: the game's own words for a grant, an exchange or a consumption. */
  reason: string;
  deathId: string | null;
  /** The other side of a trade, or the player whose death left what was picked up. */
  other: PlayerRef | null;
  tileKey: string | null;
  /** For a drop. */
  outcome: DropOutcome | null;
  /** For a hop or a parcel. */
  crossing: Crossing | null;
}

function activityOfCrossing({ fromKind, fromId, toId, reason }: LedgerEntry): Activity {
  if (fromKind !== "source") return toId === "hop" ? "hopped_out" : "parcel_out";
  if (fromId === "parcel") return "parcel_in";
  if (reason === "revived copy") return "revived";
  return reason === "hop taken back" ? "called_back" : "hopped_in";
}

function activityOf(entry: LedgerEntry, playerId: string): Activity {
  if (crossesWorlds(entry)) return activityOfCrossing(entry);
  if (isHoldingKind(entry.fromKind) && entry.fromId === playerId) return activityOfGiver(entry);
  if (entry.toKind === "delivery") {
    if (entry.fromKind === "source" && entry.fromId === "compensation") return "compensated";
    if (isTakenByStaff(entry)) return "returned";
    return entry.deathId !== null && entry.reason === "restore" ? "restored" : "held_over";
  }
  switch (entry.fromKind) {
    case "source":
      if (entry.fromId === "exchange") return "exchanged_in";
      if (entry.fromId === "import") return "imported";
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

/** The game chooses its own reasons, but can't move a player's items into another's delivery. */
const isTakenByStaff = ({ fromKind, fromId, toKind, toId, reason }: LedgerEntry) =>
  isHoldingKind(fromKind) && toKind === "delivery" && fromId !== toId && ["confiscation", "restore"].includes(reason);

function activityOfGiver(entry: LedgerEntry): Activity {
  const { fromKind, fromId, toKind, toId, deathId } = entry;
  if (isTakenByStaff(entry)) return "taken_back";
  if (toKind === "sink" && toId === "confiscated") return "confiscated";
  if (toKind === "sink" && toId === "reclaimed") return "reclaimed";
  if (toKind === "sink" && toId === "retired") return "retired";
  if (deathId !== null) return "died";
  if (toKind === "sink") return toId === "exchange" ? "exchanged_out" : "consumed";
  if (toKind === "ground") return "dropped";
  if (toId !== fromId) return "gave";
  if (toKind === fromKind) return "updated";
  if (toKind === "delivery" && entry.reason === "namesake") return "set_aside";
  if (isContainerKind(fromKind) || isContainerKind(toKind)) return "moved";
  if (toKind !== "inventory") return "equipped";
  return fromKind === "delivery" ? "delivered" : "unequipped";
}

/** A swap of two slots, which is no gain or loss. */
const isArrangement = ({ fromKind, fromId, toKind, toId, instanceId }: LedgerEntry) =>
  fromKind === toKind && fromId === toId && instanceId === undefined;

/** These treat what is carried and what is worn alike, and so make one line of both. */
const WHOLE_LOADOUT: readonly Activity[] = ["died", "imported", "looted", "reclaimed", "confiscated", "taken_back"];

function placesOf(entry: LedgerEntry, activity: Activity, playerId: string): Pick<HistoryLine, "from" | "to"> {
  // All that a character has goes together, containers too.
  if (crossesWorlds(entry) || activity === "retired" || activity === "set_aside") return { from: null, to: null };
  const placeOf = (kind: AccountKind, id: string) => {
    if (!isHoldingKind(kind) || id !== playerId) return null;
    return isContainerKind(kind) || !WHOLE_LOADOUT.includes(activity) ? containerOf(kind) : null;
  };
  return { from: placeOf(entry.fromKind, entry.fromId), to: placeOf(entry.toKind, entry.toId) };
}

/** Neighbouring entries with one key make one line. Each item of a drop gets its own, to show its own outcome. */
function lineKey(entry: LedgerEntry, activity: Activity, playerId: string): string {
  if (activity === "updated") return String(entry.id);
  const ofDrop = activity === "dropped" ? [itemKey(entry), entry.tileKey] : [];
  const traders = ["gave", "received", "taken_back", "returned"].includes(activity) ? [entry.fromId, entry.toId] : [];
  return JSON.stringify([
    crossesWorlds(entry) ? entry.transaction : entry.tick,
    activity,
    entry.reason,
    entry.deathId,
    traders,
    ofDrop,
    placesOf(entry, activity, playerId),
  ]);
}

function otherPlayerId(db: Db, entry: LedgerEntry, activity: Activity): string | undefined {
  if (activity === "gave" || activity === "taken_back") return entry.toId;
  if (activity === "received" || activity === "returned") return entry.fromId;
  if (activity !== "picked_up" || entry.deathId === null) return undefined;
  return readDeathsPlayer(db, entry.deathId);
}

interface Run {
  key: string;
  oldest: LedgerEntry;
  /** Oldest first. */
  entries: LedgerEntry[];
}

function toLine(db: Db, playerId: string, { oldest, entries }: Run): HistoryLine {
  const { id, tick, timeMs, reason, deathId, tileKey } = oldest;
  const activity = activityOf(oldest, playerId);
  const otherId = otherPlayerId(db, oldest, activity);
  const other = otherId === undefined ? null : playerRef(db, otherId);
  const outcome = activity === "dropped" ? readDropOutcome(db, entries) : null;
  return {
    entryId: id,
    tick,
    timeMs,
    activity,
    items: totalItems(entries),
    ...placesOf(oldest, activity, playerId),
    reason,
    deathId,
    other,
    tileKey,
    outcome,
    crossing: (crossesWorlds(oldest) && readCrossing(db, playerId, oldest.transaction ?? id)) || null,
  };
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

const DEFAULT_BUDGET_MS = 50;

/** Newest first. */
export function readItemHistory(db: Db, request: HistoryRequest): HistoryPage {
  const { playerId, itemIds, lossesOnly, fromMs, toMs, cursor, limit, budgetMs = DEFAULT_BUDGET_MS } = request;
  const isSpent = budgetOf(budgetMs);
  return readTogether(db, () => {
    const meta = readMeta(db);
    const timeOfEntryFrom = (from: number) => readFirstEntry(db, { from })?.timeMs ?? meta.timeMs;
    const prunedBeforeMs = meta.prunedThroughEntry === 0 ? null : timeOfEntryFrom(meta.prunedThroughEntry + 1);

    const rows: HistoryLine[] = [];
    let run: Run | undefined;
    // At once and not at the end of the page, so that finding a drop's outcome counts against the budget.
    const endLine = () => run && rows.push(toLine(db, playerId, run));
    const page = (before: number | null, searchedBackToMs: number | null = null): HistoryPage => {
      endLine();
      return { rows, nextCursor: before === null ? null : String(before), searchedBackToMs, prunedBeforeMs };
    };
    const query = { playerId, itemIds, fromMs, toMs, before: cursor, newestFirst: true };
    let outOfTime = false;
    for (const { entries, rest } of scanEntries(db, query)) {
      for (const entry of entries) {
        if (isArrangement(entry)) continue;
        const activity = activityOf(entry, playerId);
        if (lossesOnly && !LOSSES.some((loss) => loss === activity)) continue;
        const key = lineKey(entry, activity, playerId);
        if (run?.key === key) {
          run.oldest = entry;
          run.entries.unshift(entry);
        } else if (outOfTime) return page(entry.id + 1, entry.timeMs);
        else if (rows.length + (run ? 1 : 0) >= limit) return page(entry.id + 1);
        else {
          endLine();
          run = { key, oldest: entry, entries: [entry] };
        }
      }
      outOfTime = isSpent();
      // A line may be longer than a batch, as a bank's import is, and is never cut in two.
      const inMidLine = entries.length > 0 && run?.oldest === entries.at(-1);
      if (rest?.before && outOfTime && !inMidLine) return page(rest.before, timeOfEntryFrom(rest.before));
    }
    return page(null);
  });
}
