import type { Snapshot } from "@sexton/protocol";
import { hasOpenLock } from "../death/live-deaths.ts";
import { groupBy } from "./order.ts";
import type { Player, WorldState } from "./records.ts";
import { gravestoneView, groundItemView, playerView, resourceView } from "./views.ts";

const isReal = (record: { test: boolean }) => !record.test;

/** The live world as a game sees it: without test deaths. */
export function snapshotOf(state: WorldState): Snapshot {
  const locks = groupBy(state.deaths.filter(hasOpenLock), ({ playerId }) => playerId);
  const locksOf = ({ playerId }: Player) => locks.get(playerId)?.map(({ deathId }) => deathId) ?? [];
  return {
    tick: state.tick,
    seq: state.counters.event,
    players: state.players.filter(isReal).map((player) => playerView(player, locksOf(player))),
    gravestones: state.gravestones.filter(isReal).map(gravestoneView),
    groundItems: state.groundStacks.filter(isReal).map(groundItemView),
    resources: state.nodes.map(resourceView),
  };
}
