// What players do between deaths.
import type { ResourceDefinition } from "@sexton/sim";
import type { Actor } from "./actor.ts";
import { distance } from "./atlas.ts";
import { gearUp, trade, unload } from "./banking.ts";
import { hunt } from "./fighting.ts";
import { scavenge } from "./looting.ts";
import type { Script } from "./stage.ts";

const PASTIMES: [pastime: (actor: Actor) => Script, weight: number][] = [
  [gather, 28],
  [hunt, 26],
  [scavenge, 14],
  [stroll, 12],
  [trade, 7],
  [gearUp, 4],
  [dropJunk, 4],
  [unload, 4],
  [rearrange, 3],
  [logOut, 5],
];

export function choosePastime(actor: Actor): Script {
  if (actor.freeSlots < actor.world.catalog.rules.inventorySlots / 5) return unload(actor);
  return (actor.dice.weighted(PASTIMES) ?? stroll)(actor);
}

function* stroll(actor: Actor): Script {
  yield* actor.travelTo(actor.stage.atlas.spotIn(actor.dice.chance(0.85) ? "SAFE_AREA" : "WILDERNESS"));
  yield* actor.wait(3, 20);
}

function* gather(actor: Actor): Script {
  const { dice, playerId, stage } = actor;
  const node = dice.bestOf(2, stage.survey.nodes, ({ position }) => distance(position, actor.player.position));
  const resource = node && actor.world.catalog.resources.get(node.resourceId);
  if (!node || !resource) return;
  const { nodeId } = node;
  yield* actor.travelTo(stage.atlas.near(node.position, 1));
  for (let swings = dice.between(5, 16); swings > 0; swings--) {
    yield* actor.wait(2, 5);
    if (actor.freeSlots < slotsForBestYield(actor, resource)) return;
    const live = actor.world.nodes.get(nodeId);
    if (live?.depletedAtTick === null && stage.claim(live)) yield [{ type: "resource.gather", playerId, nodeId }];
  }
}

function slotsForBestYield({ world }: Actor, { yields }: ResourceDefinition): number {
  return yields.reduce(
    (slots, { itemId, maxQuantity }) => slots + (world.catalog.items.get(itemId)?.stackable ? 1 : maxQuantity),
    0,
  );
}

/** Moves something to the last slot, where players like to keep what they need in a hurry. */
function* rearrange({ dice, player, playerId, world }: Actor): Script {
  const from = dice.pick(player.holdings.inventory)?.slot;
  const to = world.catalog.rules.inventorySlots - 1;
  if (from !== undefined && from < to) yield [{ type: "item.arrange", playerId, from, to }];
}

function* dropJunk(actor: Actor): Script {
  const junk = actor.dice.bestOf(4, actor.carried(), (item) =>
    item.stackable ? Number.POSITIVE_INFINITY : item.value,
  );
  const { stackCounts, catalog } = actor.world;
  if (!junk || stackCounts.real >= catalog.rules.maxGroundItems) return;
  yield [{ type: "item.drop", playerId: actor.playerId, itemId: junk.id, quantity: 1 }];
}

function* logOut({ bot, dice, playerId, world }: Actor): Script {
  bot.returnTick = world.tick + dice.between(20, 200);
  yield [{ type: "player.leave", playerId }];
}
