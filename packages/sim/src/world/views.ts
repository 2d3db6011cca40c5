import type { DeathView, GravestoneView, GroundItemView, PileView, PlayerView, ResourceView } from "@sexton/protocol";
import { EQUIPMENT_SLOTS } from "@sexton/protocol";
import type { Rules } from "../catalog/rules.ts";
import { own } from "../ledger/holdings.ts";
import { countStacks, itemKey, toItem, toItems } from "../ledger/parcels.ts";
import type { Death, Fate, Gravestone, GroundStack, Player, ResourceNode, SlottedParcel } from "./records.ts";

function slotted(list: readonly SlottedParcel[]): PlayerView["inventory"] {
  return list.map((entry, index) => Object.assign(toItem(entry), { slot: entry.slot ?? index }));
}

/** With `rules` it has the containers too: those that the rules declare, and any other that still holds something. */
export function playerView(player: Player, locks: string[], rules?: Pick<Rules, "containers">): PlayerView {
  const { playerId, name, online, position, holdings, travel } = player;
  const equipment: PlayerView["equipment"] = {};
  for (const slot of EQUIPMENT_SLOTS) {
    const worn = holdings.equipment[slot];
    if (worn) equipment[slot] = toItem(worn);
  }
  const [inventory, delivery] = [slotted(holdings.inventory), toItems(holdings.delivery)];
  const view: PlayerView = {
    playerId,
    name,
    online,
    dead: player.deathId !== null,
    position,
    inventory,
    equipment,
    delivery,
    locks,
  };
  if (travel?.awayTo) view.away = { toWorld: travel.awayTo, hop: travel.hop };
  if (!rules) return view;
  const names = Object.keys({ ...rules.containers, ...holdings.containers });
  return {
    ...view,
    containers: Object.fromEntries(names.map((name) => [name, slotted(own(holdings.containers, name) ?? [])])),
  };
}

export const pauseOf = ({ pausedAtTick }: Gravestone) => (pausedAtTick === undefined ? {} : { paused: true as const });

/** `gravestone` is the one that stands for this death, if any. */
export function deathView(death: Death, gravestone: Gravestone | undefined): DeathView {
  const { deathId, playerId, tick, zoneType, killedBy, killerId, position, test, lock } = death;
  return {
    deathId,
    playerId,
    tick,
    zoneType,
    killedBy,
    ...(killerId !== null && { killerId }),
    position,
    test,
    ...(lock?.rules && { rules: lock.rules }),
    lock:
      lock?.clearedTick === null
        ? {
            timestamp: death.timeMs,
            itemCount: countStacks(lock.items),
            items: toItems(lock.items),
            keptItems: toItems(lock.keptItems),
            ...(gravestone && { gravestoneId: gravestone.gravestoneId }),
            groundItemIds: [...death.groundItemIds],
          }
        : null,
    gravestone: gravestone
      ? {
          gravestoneId: gravestone.gravestoneId,
          expiresAtTick: gravestone.expiresAtTick,
          ...pauseOf(gravestone),
          items: toItems(gravestone.items),
        }
      : null,
    fates: fatesView(death.fates),
  };
}

/** How and by which restore units came back is for staff. Rows that differ only in that are shown as one. */
function fatesView(fates: readonly Fate[]): DeathView["fates"] {
  const rows = new Map<string, DeathView["fates"][number]>();
  for (const { stacked, mintedFor, copyOf: _copyOf, how: _how, restoredIn: _in, takenBy: _by, ...fate } of fates) {
    const key = JSON.stringify([itemKey(fate), stacked, mintedFor, fate.fate, fate.tick, fate.by, fate.cause]);
    const row = rows.get(key);
    if (row) row.quantity += fate.quantity;
    else rows.set(key, fate);
  }
  return [...rows.values()];
}

/** What everyone may know of a gravestone. */
export function gravestoneView(gravestone: Gravestone): GravestoneView {
  const { gravestoneId, deathId, playerId, position, items, expiresAtTick } = gravestone;
  return {
    gravestoneId,
    deathId,
    playerId,
    position,
    lootItemCount: countStacks(items),
    expiresAtTick,
    ...pauseOf(gravestone),
  };
}

export function groundItemView(stack: GroundStack): GroundItemView {
  const { entityId, itemId, quantity, position, despawnTick } = stack;
  const view: GroundItemView = { entityId, itemId, quantity, position, despawnTick };
  if (stack.instanceId !== undefined) Object.assign(view, toItem(stack));
  if (stack.droppedBy !== null) view.droppedBy = stack.droppedBy;
  if (stack.lootProtectionTick !== null) view.lootProtectionTick = stack.lootProtectionTick;
  return view;
}

export function pileView(tileKey: string, stacks: readonly GroundStack[]): PileView {
  const items = stacks.toSorted((a, b) => b.serial - a.serial).map(groundItemView);
  return { tileKey, topItemEntityId: items[0]?.entityId ?? null, items };
}

export function resourceView({ nodeId, resourceId, position, depletedAtTick }: ResourceNode): ResourceView {
  return { nodeId, resourceId, position, depleted: depletedAtTick !== null, depletedAtTick };
}
