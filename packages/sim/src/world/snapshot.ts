import { z } from "zod";
import { hasOpenLock } from "../death/live-deaths.ts";
import type { WorldState } from "./records.ts";
import {
  gravestoneView,
  gravestoneViewSchema,
  groundItemView,
  groundItemViewSchema,
  playerView,
  playerViewSchema,
  resourceView,
  resourceViewSchema,
} from "./views.ts";

export const snapshotSchema = z.object({
  tick: z.int(),
  seq: z.int(),
  players: z.array(playerViewSchema),
  gravestones: z.array(gravestoneViewSchema),
  groundItems: z.array(groundItemViewSchema),
  resources: z.array(resourceViewSchema),
});
export type Snapshot = z.output<typeof snapshotSchema>;

const isReal = (record: { test: boolean }) => !record.test;

/** The live world as a game sees it: without test deaths. */
export function snapshotOf(state: WorldState): Snapshot {
  const locks = new Map<string, string[]>();
  for (const { playerId, deathId } of state.deaths.filter(hasOpenLock)) {
    locks.set(playerId, [...(locks.get(playerId) ?? []), deathId]);
  }
  return {
    tick: state.tick,
    seq: state.counters.event,
    players: state.players.filter(isReal).map((player) => playerView(player, locks.get(player.playerId) ?? [])),
    gravestones: state.gravestones.filter(isReal).map(gravestoneView),
    groundItems: state.groundStacks.filter(isReal).map(groundItemView),
    resources: state.nodes.map(resourceView),
  };
}
