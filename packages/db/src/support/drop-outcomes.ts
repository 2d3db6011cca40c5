// What became of units that a player dropped.
import { DESTRUCTION_CAUSES, type DestructionCause, groundSerial } from "@sexton/sim";
import { and, eq, gt, sql } from "drizzle-orm";
import type { Db } from "../connection/connect.ts";
import { perConnection } from "../connection/statements.ts";
import { groundStacks, ledger } from "../schema/index.ts";
import type { Entry } from "./player-entries.ts";
import { type PlayerRef, playerRef } from "./player-refs.ts";

/** Spelt as in the `ledger_from_ground` index. */
export const LEAVES_THE_GROUND = sql`${ledger.fromKind} = 'ground'`;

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
  takenFrom: db
    .select()
    .from(ledger)
    .where(
      and(LEAVES_THE_GROUND, eq(ledger.fromId, sql.placeholder("entityId")), gt(ledger.id, sql.placeholder("after"))),
    )
    .orderBy(ledger.id)
    .prepare(),
  stack: db
    .select({ quantity: groundStacks.quantity, despawnTick: groundStacks.despawnTick })
    .from(groundStacks)
    .where(eq(groundStacks.serial, sql.placeholder("serial")))
    .prepare(),
}));

function endOf(db: Db, { toKind, toId }: Entry): End {
  if (toKind === "inventory") return { end: "picked_up", by: playerRef(db, toId) };
  const cause = DESTRUCTION_CAUSES.find((known) => toKind === "sink" && known === toId);
  return cause ? { end: "destroyed", cause } : { end: "restored" };
}

/** `drops` are entries that put units of one item on the ground, oldest first. */
export function readDropOutcome(db: Db, drops: readonly Entry[]): DropOutcome {
  const { takenFrom, stack } = statements(db);
  const ends = new Map<string, End & { quantity: number }>();
  const add = (end: End, quantity: number) => {
    const key = JSON.stringify(end);
    ends.set(key, { ...end, quantity: quantity + (ends.get(key)?.quantity ?? 0) });
  };
  for (const entityId of new Set(drops.map(({ toId }) => toId))) {
    for (const taken of takenFrom.all({ entityId, after: drops[0]?.id })) add(endOf(db, taken), taken.quantity);
    const lying = stack.get({ serial: groundSerial(entityId) });
    if (lying) add({ end: "lying", despawnTick: lying.despawnTick }, lying.quantity);
  }
  const units = (parts: readonly { quantity: number }[]) => parts.reduce((sum, { quantity }) => sum + quantity, 0);
  return { ends: [...ends.values()], merged: units([...ends.values()]) > units(drops) };
}
