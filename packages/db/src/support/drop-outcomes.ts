// What became of units that a player dropped.
import { DESTRUCTION_CAUSES, type DestructionCause } from "@sexton/protocol";
import { groundSerial, type LedgerEntry } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { perConnection } from "@sexton/sqlite";
import { eq, sql } from "drizzle-orm";
import { readEntries } from "../ledger/read.ts";
import { groundStacks } from "../schema/index.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";

type End =
  | { end: "lying"; despawnTick: number }
  | { end: "picked_up"; by: PlayerRef }
  | { end: "destroyed"; cause: DestructionCause }
  | { end: "restored" };

export interface DropOutcome {
  ends: (End & { quantity: number })[];
  /** The units joined a stack with others, and `ends` are those of the whole stack. */
  merged: boolean;
}

const statements = perConnection((db) => ({
  stack: db
    .select({ quantity: groundStacks.quantity, despawnTick: groundStacks.despawnTick })
    .from(groundStacks)
    .where(eq(groundStacks.serial, sql.placeholder("serial")))
    .prepare(),
}));

function endOf(db: Db, { toKind, toId }: Pick<LedgerEntry, "toKind" | "toId">): End {
  if (toKind === "inventory") return { end: "picked_up", by: playerRef(db, toId) };
  const cause = DESTRUCTION_CAUSES.find((known) => toKind === "sink" && known === toId);
  return cause ? { end: "destroyed", cause } : { end: "restored" };
}

/** `drops` are entries that put units of one item on the ground, oldest first. */
export function readDropOutcome(db: Db, drops: readonly LedgerEntry[]): DropOutcome {
  const { stack } = statements(db);
  const ends = new Map<string, End & { quantity: number }>();
  const add = (end: End, quantity: number) => {
    const key = JSON.stringify(end);
    ends.set(key, { ...end, quantity: quantity + (ends.get(key)?.quantity ?? 0) });
  };
  for (const entityId of new Set(drops.map(({ toId }) => toId))) {
    for (const taken of readEntries(db, { entityId, from: drops[0]?.id }))
      if (taken.fromKind === "ground") add(endOf(db, taken), taken.quantity);
    const lying = stack.get({ serial: groundSerial(entityId) });
    if (lying) add({ end: "lying", despawnTick: lying.despawnTick }, lying.quantity);
  }
  const units = (parts: readonly { quantity: number }[]) => parts.reduce((sum, { quantity }) => sum + quantity, 0);
  return { ends: [...ends.values()], merged: units([...ends.values()]) > units(drops) };
}
