// Small requests that would cause a huge amount of work arrive among ordinary ones, again and again.
import { findAnswered } from "@sexton/db";
import { TOWN } from "@sexton/sim/testing";
import type { Dice } from "../../../apps/worker/src/demo/dice.ts";
import { Finding } from "../auditor/tally.ts";
import { newId } from "../live-world.ts";
import type { Setting } from "./trial.ts";

/** Enough for any request that the worker should take, and soon used up by one that it shouldn't. */
const HEAP_LIMIT = "--max-old-space-size=512";

function oversized(dice: Dice) {
  return Array.from({ length: dice.between(4000, 5000) }, (_, index) => ({
    type: "ground.spawn",
    id: newId(),
    itemId: "bones",
    quantity: dice.between(100, 128),
    position: { ...TOWN, x: index % 100 },
  }));
}

export async function oversizedRequests({ dice, seen, start }: Setting): Promise<void> {
  const world = await start({ env: { NODE_OPTIONS: HEAP_LIMIT } });
  for (let rounds = 0; rounds < 3; rounds++) {
    const commands = [...world.randomCommands(), ...oversized(dice)].slice(0, 5000);
    for (let tries = dice.between(1, 2); tries > 0; tries--) {
      const answer = world.worker.request("POST", "/v1/commands", { commands }).then(
        async (response) => `${response.status} ${(await response.text()).slice(0, 200)}`,
        () => "no answer",
      );
      if (!(await answer).startsWith("413")) throw new Finding(`An oversized request got ${await answer}`);
      seen.add("oversized requests", 1);
      await world.play();
    }
    const ids = commands.map(({ id }) => id);
    const ran = world.read((db) => findAnswered(db, ids)).size;
    if (ran > 0) throw new Finding(`${ran} commands of a refused request ran`);
  }
  await world.closeBooks();
}
