import { openLocksOf } from "../death/live-deaths.ts";
import { type AccountKind, isHoldingKind, slotOf } from "../ledger/entry.ts";
import { mustGet } from "../world/assert.ts";
import { playerView } from "../world/views.ts";
import type { World } from "../world/world.ts";
import { tellPlayer } from "./emit.ts";
import type { HoldingsChange } from "./schemas.ts";

/** Tells each player the net effect of the tick's ledger entries on their holdings. */
export function announceHoldings(world: World): void {
  if (world.journal.changed.holdings.size > 0) {
    for (const [playerId, all] of netChanges(world)) {
      const changes = all.filter((change) => change.delta !== 0);
      if (changes.length === 0) continue;
      tellPlayer(world, mustGet(world.players, playerId), playerId, { type: "HOLDINGS_CHANGED", changes });
    }
  }
  // A snapshot leaves out players who are offline, so a mirror learns the whole of one when they join.
  for (const player of world.journal.joined) {
    tellPlayer(world, player, player.playerId, {
      type: "PLAYER_STATE",
      player: playerView(player, openLocksOf(world, player)),
    });
  }
}

function netChanges(world: World): Map<string, HoldingsChange[]> {
  const byPlayer = new Map<string, HoldingsChange[]>();
  const add = (kind: AccountKind, playerId: string, itemId: string, delta: number) => {
    if (!isHoldingKind(kind)) return;
    const container = kind === "inventory" || kind === "delivery" ? kind : "equipment";
    const slot = slotOf(kind);
    const changes = byPlayer.get(playerId) ?? [];
    byPlayer.set(playerId, changes);
    const known = changes.find(
      (change) => change.itemId === itemId && change.container === container && change.slot === slot,
    );
    if (known) known.delta += delta;
    else changes.push(slot ? { container, slot, itemId, delta } : { container, itemId, delta });
  };
  for (const { fromKind, fromId, toKind, toId, itemId, quantity } of world.journal.ledger) {
    add(fromKind, fromId, itemId, -quantity);
    add(toKind, toId, itemId, quantity);
  }
  return byPlayer;
}
