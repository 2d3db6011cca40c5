import { type Direction, flowOf, isEconomic } from "@sexton/db/economy";
import {
  type CommandType,
  DESTRUCTION_CAUSES,
  type DestructionCause,
  needsStaffToken,
  type RefusalCode,
  type ZoneType,
} from "@sexton/protocol";
import type { CatalogIndex, Input } from "@sexton/sim";
import type { SteppedTick } from "../engine/engine.ts";

/** What a tick adds to the counters, summed on the ticker's thread so that little crosses to the main one. */
export interface TickCounts {
  commands: Map<CommandType | "unknown", Map<RefusalCode | "ok", number>>;
  /** Whether a game server sent anything. Staff alone don't make a game look alive. */
  heardFromGame: boolean;
  deaths: Map<ZoneType, number>;
  destroyedUnits: Map<DestructionCause, number>;
  /** By source, and by sink. */
  value: Record<Direction, Map<string, number>>;
}

function add<Key>(counts: Map<Key, number>, key: Key, amount: number): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

export function countTick(
  inputs: readonly Input[],
  { results, output }: SteppedTick,
  catalog: CatalogIndex,
): TickCounts {
  const counts: TickCounts = {
    commands: new Map(),
    heardFromGame: false,
    deaths: new Map(),
    destroyedUnits: new Map(),
    value: { created: new Map(), destroyed: new Map() },
  };
  inputs.forEach((input, position) => {
    const type = input.type === "rejected" ? (input.commandType ?? "unknown") : input.type;
    const result = results[position];
    if (!counts.commands.has(type)) counts.commands.set(type, new Map());
    const outcomes = counts.commands.get(type);
    if (outcomes && result) add(outcomes, result.ok ? "ok" : result.code, 1);
  });
  counts.heardFromGame = [...counts.commands.keys()].some((type) => type !== "unknown" && !needsStaffToken(type));

  for (const { zoneType, test } of output.newDeaths) if (!test) add(counts.deaths, zoneType, 1);
  const testDeaths = new Set([...output.changed.deaths].filter(({ test }) => test).map(({ deathId }) => deathId));
  for (const { toKind, toId, quantity, deathId } of output.ledger) {
    if (toKind !== "sink" || (deathId !== null && testDeaths.has(deathId))) continue;
    const cause = DESTRUCTION_CAUSES.find((known) => known === toId);
    if (cause) add(counts.destroyedUnits, cause, quantity);
  }
  for (const entry of output.ledger) {
    const flow = flowOf(entry);
    if (!flow || !isEconomic(entry, (deathId) => testDeaths.has(deathId))) continue;
    add(counts.value[flow.direction], flow.account, entry.quantity * (catalog.items.get(entry.itemId)?.value ?? 0));
  }
  return counts;
}
