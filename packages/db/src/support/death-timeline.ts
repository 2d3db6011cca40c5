// A death from its tick to now, and what is due to happen next.

import { DESTRUCTION_CAUSES, type DestructionCause } from "@sexton/protocol";
import {
  type CarriedItem,
  type CatalogIndex,
  type Death,
  type DeliveryHold,
  deliveryHolds,
  isAlike,
  isHoldingKind,
  type LedgerEntry,
  type Player,
  priced,
  protectedFor,
  turnsPublic,
  withFate,
} from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { and, count, eq, inArray, like, min, ne, sql } from "drizzle-orm";
import { readDeathEntries } from "../ledger/read.ts";
import { readTickTime } from "../live/tick-time.ts";
import { maskAudit } from "../personal/masking.ts";
import { audit } from "../schema/index.ts";
import { readGravestone } from "../world/gravestones.ts";
import { readStacks } from "../world/stacks.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";
import { type StaffAction, toStaffAction } from "./staff-actions.ts";

type Movement =
  | { kind: "gravestone_raised"; gravestoneId: string }
  | { kind: "gravestone_looted" | "gravestone_expired" | "recovered" | "sent_to_delivery" }
  | { kind: "taken" | "returned"; by: PlayerRef }
  | { kind: "destroyed"; cause: DestructionCause };

type Happening =
  | Movement
  | { kind: "died" }
  | { kind: "respawned"; stale: boolean }
  | { kind: "loot_refused"; by: PlayerRef; code: string | null; times: number }
  | { kind: "staff"; action: Omit<StaffAction, "items"> };

export type Step = Happening & {
  tick: number;
  /** Null if the tick's time is no longer known. */
  timeMs: number | null;
  items: CarriedItem[];
};

/** Undefined for entries that another step tells of: those of the death itself, the respawn, and staff. */
function movementOf(
  db: Db,
  death: Death,
  { fromKind, fromId, toKind, toId, reason }: LedgerEntry,
): Movement | undefined {
  const cause = DESTRUCTION_CAUSES.find((known) => toKind === "sink" && known === toId);
  if (cause) return cause === "reclaimed" ? undefined : { kind: "destroyed", cause };
  // A confiscation's audit row names no death, since it may settle several.
  if (isHoldingKind(fromKind) && toKind === "delivery" && reason === "confiscation")
    return { kind: "returned", by: playerRef(db, fromId) };
  if (isHoldingKind(fromKind) || fromKind === "kept") return undefined;
  if (toKind === "delivery") return reason === "offline respawn" ? { kind: "sent_to_delivery" } : undefined;
  if (toKind === "gravestone") return { kind: "gravestone_raised", gravestoneId: toId };
  if (fromKind === "gravestone") return { kind: toKind === "ground" ? "gravestone_expired" : "gravestone_looted" };
  return toId === death.playerId ? { kind: "recovered" } : { kind: "taken", by: playerRef(db, toId) };
}

const RUN_TICKS = 50; // 30 s

/** A run of like movements, such as one player emptying a pile a stack a tick, is one step at its first tick. */
function movementSteps(db: Db, death: Death): Step[] {
  const runs: { movement: Movement; first: LedgerEntry; entries: LedgerEntry[] }[] = [];
  for (const entry of readDeathEntries(db, death.deathId)) {
    const movement = movementOf(db, death, entry);
    if (!movement) continue;
    const run = runs.at(-1);
    const continues = JSON.stringify(run?.movement) === JSON.stringify(movement);
    if (run && continues && entry.tick - run.first.tick < RUN_TICKS) run.entries.push(entry);
    else runs.push({ movement, first: entry, entries: [entry] });
  }
  return runs.map(({ movement, first: { tick, timeMs }, entries }) => {
    return { ...movement, tick, timeMs, items: priced(entries, death.carried) };
  });
}

// The plus keeps SQLite off the index by action, which holds the rows of every death.
const ACTION = sql`+${audit.action}`;

function staffSteps(db: Db, death: Death): Step[] {
  const ofDeath = and(
    eq(audit.deathId, death.deathId),
    like(ACTION, "staff.%"),
    // The first release filed a compensation under whichever death was open.
    ne(ACTION, "staff.compensate"),
    // A restore is audited again under each taker.
    sql`(details ->> '$.mainPlayerId' is null or +player_id = ${death.playerId})`,
  );
  return maskAudit(db, db.select().from(audit).where(ofDeath).orderBy(audit.id).all())
    .map(toStaffAction)
    .map(({ items, ...action }) => {
      return { kind: "staff", action, tick: action.tick, timeMs: action.timeMs, items: priced(items, death.carried) };
    });
}

/** One row for each player and outcome, since a player can try a gravestone every tick. */
function readSystemRows(db: Db, { deathId }: Death) {
  const { action, playerId, failureReason, tick, timeMs } = audit;
  // With one min(), SQLite takes the other columns from the row that has it.
  return db
    .select({ action, playerId, failureReason, first: min(audit.id), tick, timeMs, times: count() })
    .from(audit)
    .where(and(eq(audit.deathId, deathId), inArray(ACTION, ["LOOT_FAILED", "DEATH_LOCK_STALE"])))
    .groupBy(ACTION, playerId, failureReason)
    .all();
}

/** Oldest first. */
export function readSteps(db: Db, death: Death): Step[] {
  const systemRows = readSystemRows(db, death);
  const movements = movementSteps(db, death);
  const steps: Step[] = [{ kind: "died", tick: death.tick, timeMs: death.timeMs, items: [] }, ...staffSteps(db, death)];
  if (death.respawnedTick !== null) {
    const tick = death.respawnedTick;
    const timeMs = movements.find((step) => step.tick === tick)?.timeMs ?? readTickTime(db, tick);
    const stale = systemRows.some(({ action }) => action === "DEATH_LOCK_STALE");
    steps.push({ kind: "respawned", stale, tick, timeMs, items: priced(death.lock?.keptItems ?? [], death.carried) });
  }
  steps.push(...movements);
  for (const { action, playerId, failureReason: code, tick, timeMs, times } of systemRows) {
    if (action !== "LOOT_FAILED" || playerId === null) continue;
    steps.push({ kind: "loot_refused", by: playerRef(db, playerId), code, times, tick, timeMs, items: [] });
  }
  return steps.sort((a, b) => a.tick - b.tick);
}

type Timed =
  | { kind: "respawn" | "stale_respawn" | "gravestone_expiry" | "despawn" }
  | { kind: "protection_end"; protectedFor: PlayerRef };

export type Upcoming =
  | (Timed & { dueTick: number; pausedAtTick?: number })
  | { kind: "duel_end" | "login" }
  | { kind: "delivery"; holds: DeliveryHold[] };

function nextRespawn({ duelOpponentId, respawnTick, online }: Player): Upcoming {
  if (duelOpponentId !== null) return { kind: "duel_end" };
  if (respawnTick === null) return { kind: "login" };
  return { kind: online ? "respawn" : "stale_respawn", dueTick: respawnTick };
}

/** The first of the death's ground stacks to turn public, and the first to despawn. */
function nextOnGround(db: Db, death: Death): Upcoming[] {
  const stacks = readStacks(db, death.groundItemIds);
  if (stacks.length === 0) return [];
  const despawn = { kind: "despawn", dueTick: Math.min(...stacks.map(({ despawnTick }) => despawnTick)) } as const;
  const opening = stacks.filter(turnsPublic);
  const ownerId = opening.map(protectedFor).find((playerId) => playerId !== null);
  if (ownerId === undefined) return [despawn];
  const dueTick = Math.min(...opening.flatMap(({ lootProtectionTick }) => lootProtectionTick ?? []));
  return [{ kind: "protection_end", protectedFor: playerRef(db, ownerId), dueTick }, despawn];
}

export function readUpcoming(db: Db, catalog: CatalogIndex, death: Death, player: Player): Upcoming[] {
  const upcoming = death.respawnedTick === null ? [nextRespawn(player)] : [];
  const gravestone = death.gravestoneId === null ? undefined : readGravestone(db, death.gravestoneId);
  if (gravestone) {
    const { expiresAtTick, pausedAtTick } = gravestone;
    upcoming.push({ kind: "gravestone_expiry", dueTick: expiresAtTick, pausedAtTick });
  }
  upcoming.push(...nextOnGround(db, death));
  const isOwed = withFate(death, "restored").some((restored) =>
    player.holdings.delivery.some((owed) => isAlike(owed, restored)),
  );
  if (isOwed) upcoming.push({ kind: "delivery", holds: deliveryHolds(catalog, player) });
  return upcoming;
}
