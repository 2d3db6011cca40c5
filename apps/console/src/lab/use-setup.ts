"use client";

import { parseAsBoolean, parseAsFloat, parseAsIndex, parseAsNativeArrayOf, parseAsString, useQueryStates } from "nuqs";

const PARSERS = {
  items: parseAsNativeArrayOf(parseAsString),
  x: parseAsFloat,
  z: parseAsFloat,
  layer: parseAsString,
  itemsKept: parseAsFloat,
  killedBy: parseAsString,
  killerId: parseAsString,
  inDuel: parseAsBoolean.withDefault(false),
  offline: parseAsBoolean.withDefault(false),
  /** The moment of the timeline that is showing. Null until Simulate is pressed. */
  step: parseAsIndex,
};

const finite = (value: number | null) => (value !== null && Number.isFinite(value) ? value : undefined);

/** The whole of the lab's state, which lives in the address so that it can be shared. */
export function useSetup() {
  const [{ step, items, x, z, layer, itemsKept, killedBy, killerId, inDuel, offline }, change] = useQueryStates(
    PARSERS,
    {
      urlKeys: { items: "item" },
    },
  );
  const names = { killedBy: killedBy || undefined, killerId: killerId || undefined };
  const spot = { x: finite(x), z: finite(z), layer: layer ?? undefined };
  return { setup: { items, ...spot, itemsKept: finite(itemsKept), ...names, inDuel, offline }, step, change };
}

export type Setup = ReturnType<typeof useSetup>["setup"];
export type ChangeSetup = ReturnType<typeof useSetup>["change"];
