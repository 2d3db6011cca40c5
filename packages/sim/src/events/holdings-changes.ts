import type { HoldingsChange, SlotChange } from "@sexton/protocol";
import { openLocksOf } from "../death/live-deaths.ts";
import type { AccountKind } from "../ledger/entry.ts";
import { containerOf, isHoldingKind, slotOf } from "../ledger/entry.ts";
import { heldAt } from "../ledger/holdings.ts";
import { isAlike, toItem } from "../ledger/parcels.ts";
import { mustGet } from "../world/assert.ts";
import { groupBy } from "../world/order.ts";
import { playerView } from "../world/views.ts";
import type { SlotWrite, World } from "../world/world.ts";
import { tellPlayer } from "./emit.ts";
/** Tells each player the net effect of the tick on their holdings, and what each changed slot now holds. */
export function announceHoldings(world: World): void {
  if (world.journal.ledger.length > 0) {
    const writes = groupBy(world.journal.changed.slots, ({ player }) => player);
    for (const [playerId, all] of netChanges(world)) {
      const player = mustGet(world.players, playerId);
      const changes = [...all.values()].filter((change) => change.delta !== 0);
      const slots = changedSlots(writes.get(player) ?? []);
      if (changes.length + slots.length > 0)
        tellPlayer(world, player, playerId, { type: "HOLDINGS_CHANGED", changes, slots });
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

function netChanges({ journal }: World): Map<string, Map<string, HoldingsChange>> {
  // An import is no news to anyone, and a game's whole bank would be told twice over.
  const unannounced = new Set([...journal.imported].filter(({ online }) => !online).map(({ playerId }) => playerId));
  const byPlayer = new Map<string, Map<string, HoldingsChange>>();
  const add = (kind: AccountKind, playerId: string, itemId: string, delta: number) => {
    if (!isHoldingKind(kind) || unannounced.has(playerId)) return;
    const [container, slot] = [containerOf(kind), slotOf(kind)];
    const changes = byPlayer.get(playerId) ?? new Map<string, HoldingsChange>();
    byPlayer.set(playerId, changes);
    const key = `${kind} ${itemId}`;
    const known = changes.get(key);
    if (known) known.delta += delta;
    else changes.set(key, slot ? { container, slot, itemId, delta } : { container, itemId, delta });
  };
  for (const { fromKind, fromId, toKind, toId, itemId, quantity } of journal.ledger) {
    add(fromKind, fromId, itemId, -quantity);
    add(toKind, toId, itemId, quantity);
  }
  return byPlayer;
}

/** Of one player's writes, the slots that don't end the tick as they began it. */
function changedSlots(writes: readonly SlotWrite[]): SlotChange[] {
  const seen = new Set<string | number>();
  const changes: SlotChange[] = [];
  for (const { player, kind, slot, before } of writes) {
    const key = kind === "inventory" ? slot : `${kind} ${slot}`;
    if (seen.has(key)) continue;
    seen.add(key);
    const now = heldAt(player.holdings, kind, slot);
    const isSame =
      now && before
        ? isAlike(now, before) && now.quantity === before.quantity && now.data === before.data
        : !now && !before;
    if (!isSame)
      changes.push({ container: containerOf(kind), slot: slotOf(kind) ?? slot, item: now ? toItem(now) : null });
  }
  return changes;
}
