// Killing mobs, and what that costs in arrows and charges.
import type { Command, Position } from "@sexton/protocol";
import type { Actor } from "./actor.ts";
import { distance } from "./atlas.ts";
import { lootPile } from "./looting.ts";
import type { Script } from "./stage.ts";

export function* hunt(actor: Actor): Script {
  const { dice, playerId, stage } = actor;
  const haunt = dice.bestOf(2, stage.atlas.haunts, ({ position }) => distance(position, actor.player.position));
  if (!haunt) return;
  // An instance is a layer that one player has to themselves.
  const alone = haunt.zoneType === "WILDERNESS" && dice.chance(0.25);
  const lair = alone ? { ...haunt.position, layer: `lair-of-${playerId}` } : haunt.position;
  for (let kills = dice.between(2, 6); kills > 0; kills--) {
    const position = stage.atlas.near(lair, 6);
    yield* actor.travelTo(position);
    yield* actor.wait(4, 12);
    if (dice.chance(0.25)) yield* eat(actor);
    yield [...strike(actor, position), { type: "mob.kill", npcId: haunt.npc.id, position, killerId: playerId }];
    yield* lootPile(actor, position, dice.between(0, 3));
    if (haunt.zoneType === "WILDERNESS") yield* fillBag(actor);
  }
}

function strike(actor: Actor, target: Position): Command[] {
  const { dice, playerId, player, stage, world } = actor;
  const { weapon, arrows } = player.holdings.equipment;
  const worn = { playerId, container: "equipment", quantity: 1 };
  if (weapon && arrows && stage.goods.bows.has(weapon.itemId)) {
    const fired = { ...worn, itemId: arrows.itemId };
    const lands = dice.chance(0.7) && world.stackCounts.real < world.catalog.rules.maxGroundItems;
    return [
      lands ? { type: "item.drop", ...fired, position: target } : { type: "item.consume", ...fired, reason: "fired" },
    ];
  }
  const charges = weapon?.data?.charges;
  if (weapon?.instanceId === undefined || typeof charges !== "number") return [];
  const left = charges - dice.between(1, 4);
  if (left <= 0) return [{ type: "item.consume", ...worn, itemId: weapon.itemId, reason: "worn out" }];
  return [{ type: "item.update", playerId, instanceId: weapon.instanceId, data: { ...weapon.data, charges: left } }];
}

/** Makes room by moving the last thing that was picked up to the looting bag. */
export function* fillBag(actor: Actor): Script {
  const { playerId, player, stage } = actor;
  const { bag } = stage.goods;
  const last = player.holdings.inventory.at(-1);
  if (bag === undefined || !last || last.stacked || actor.freeSlotsIn(bag) === 0) return;
  const move = {
    from: playerId,
    to: playerId,
    itemId: last.itemId,
    quantity: 1,
    fromSlot: last.slot,
    toContainer: bag,
  };
  yield [{ type: "item.exchange", moves: [move], reason: "looting bag" }];
}

export function* eat(actor: Actor): Script {
  const food = actor.carried().find((item) => actor.stage.goods.food.includes(item));
  if (food) yield [{ type: "item.consume", playerId: actor.playerId, itemId: food.id, quantity: 1, reason: "eaten" }];
}
