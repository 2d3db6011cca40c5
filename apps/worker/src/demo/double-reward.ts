// A bug for staff to find on the Economy page: a quest whose reward is granted twice.
import type { Command } from "@sexton/protocol";
import type { Stage } from "./stage.ts";

/** Over an hour, so that no hour sees the quest pay a player again, and most hours have it. */
const EVERY_TICKS = 6500;
const FIRST_TICK = 40;
const PLAYERS_PAID = 6;
const REWARD_VALUE = 25_000;

/** Some players finish the quest together, and the last of them is paid twice. */
export function payQuestTwice(stage: Stage): Command[] {
  const { goods, world, bots } = stage;
  if (world.tick % EVERY_TICKS !== FIRST_TICK || !goods.currency) return [];
  const paid = bots.filter((bot) => stage.active(bot) && !stage.isClaimed(bot)).slice(0, PLAYERS_PAID);
  const { id: itemId, value } = goods.currency;
  const quantity = Math.ceil(REWARD_VALUE / Math.max(1, value));
  for (const bot of paid) stage.claim(bot);
  return [...paid, ...paid.slice(-1)].map(({ playerId }) => ({
    type: "item.grant",
    playerId,
    itemId,
    quantity,
    overflow: "deliver",
    reason: "quest: the sunken bell",
  }));
}
