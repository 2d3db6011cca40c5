import type { Position } from "@sexton/protocol";
import { type GroundStack, isVisibleTo, pileAt } from "@sexton/sim";
import type { Actor } from "./actor.ts";
import { distance } from "./atlas.ts";
import { walkToBank, withdrawFood } from "./banking.ts";
import type { Script } from "./stage.ts";

const PICKS_FOR_A_PILE = 8;
const EVERYTHING = Number.POSITIVE_INFINITY;

/** The dearest stack on a tile that the player may take and has room for. */
function bestStackAt(actor: Actor, position: Position): { stack: GroundStack; worth: number } | undefined {
  const { player, stage, world } = actor;
  let best: { stack: GroundStack; worth: number } | undefined;
  for (const stack of pileAt(world, { position, test: false })) {
    const worth = stack.quantity * (world.catalog.items.get(stack.itemId)?.value ?? 0);
    if (best && worth <= best.worth) continue;
    if (isVisibleTo(stack, player) && !stage.isClaimed(stack) && actor.roomFor(stack.itemId) > 0)
      best = { stack, worth };
  }
  return best;
}

export function* lootPile(actor: Actor, position: Position, mostStacks: number): Script {
  yield* actor.travelTo(position);
  for (let taken = 0; taken < mostStacks; taken++) {
    const stack = bestStackAt(actor, position)?.stack;
    if (!stack) return;
    actor.stage.claim(stack);
    yield [{ type: "item.pickup", playerId: actor.playerId, entityId: stack.entityId }];
  }
}

/** Goes after what others have left lying, if it is worth the walk. */
export function* scavenge(actor: Actor): Script {
  const pile = actor.dice.bestOf(PICKS_FOR_A_PILE, actor.stage.survey.piles, (position) => {
    const best = bestStackAt(actor, position);
    return best
      ? (1 + distance(actor.player.position, best.stack.position)) / (1 + best.worth)
      : Number.POSITIVE_INFINITY;
  });
  const best = pile && bestStackAt(actor, pile);
  if (best) yield* lootPile(actor, best.stack.position, actor.dice.between(1, 5));
}

/** After a respawn. Many never go back, which is what leaves staff something to look into. */
export function* returnForItems(actor: Actor, deathId: string): Script {
  const { dice, playerId } = actor;
  yield* actor.wait(3, 30);
  const death = actor.world.deaths.get(deathId);
  if (!death || dice.chance(0.45)) return;
  const { gravestoneId, position } = death;
  if (gravestoneId === null)
    return yield* lootPile(actor, position, dice.chance(0.5) ? EVERYTHING : dice.between(2, 6));

  if (dice.chance(0.35)) {
    // Stocking up on food first leaves room for only part of the gravestone.
    yield* walkToBank(actor);
    yield* withdrawFood(actor, actor.freeSlots - dice.between(2, 5));
  }
  yield* actor.travelTo(position);
  const stands = () => actor.world.gravestones.has(gravestoneId);
  if (stands()) yield [{ type: "gravestone.open", playerId, gravestoneId }];
  if (stands() && actor.freeSlots > 0)
    yield [{ type: "gravestone.loot", playerId, gravestoneId, equip: dice.chance(0.5) }];
}
