"use client";

import { parseAsBoolean, parseAsFloat, parseAsIndex, parseAsNativeArrayOf, parseAsString, useQueryStates } from "nuqs";

const PARSERS = {
  items: parseAsNativeArrayOf(parseAsString),
  x: parseAsFloat,
  z: parseAsFloat,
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
  const [{ step, items, x, z, killedBy, killerId, inDuel, offline }, change] = useQueryStates(PARSERS, {
    urlKeys: { items: "item" },
  });
  const names = { killedBy: killedBy || undefined, killerId: killerId || undefined };
  return { setup: { items, x: finite(x), z: finite(z), ...names, inDuel, offline }, step, change };
}

export type Setup = ReturnType<typeof useSetup>["setup"];
export type ChangeSetup = ReturnType<typeof useSetup>["change"];
