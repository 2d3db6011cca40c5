// Far more stacks fall due at once than a tick should take on, and the worker is killed while it is behind.
import { readEvents, readMeta } from "@sexton/db";
import type { WorldEvent } from "@sexton/protocol";
import { TOWN } from "@sexton/sim/testing";
import { Finding } from "../auditor/tally.ts";
import { mustMatch } from "../twin.ts";
import type { Setting } from "./trial.ts";

/** The limit that docs/rules.md states. */
const MOST_IN_A_TICK = 16_384;
const PILE = 100;
const PILES_PER_REQUEST = 20;
const REQUESTS = 10;
const DUE_TICK = REQUESTS + 2;

export async function timerBursts({ dice, seen, start }: Setting): Promise<void> {
  const world = await start();
  const eventsSoFar = () =>
    world
      .read((db) => readEvents(db, 0, Number.POSITIVE_INFINITY) ?? [])
      .map(({ json }): WorldEvent => JSON.parse(json));

  for (let request = 0; request < REQUESTS; request++) {
    const tick = world.read(readMeta).tick + 1;
    await world.play(
      Array.from({ length: PILES_PER_REQUEST }, (_, pile) => ({
        type: "ground.spawn",
        itemId: "bones",
        quantity: PILE,
        position: { ...TOWN, x: request, z: pile },
        // One pile of each request is due a tick later, and must wait behind newer stacks that carried over.
        despawnTicks: DUE_TICK - tick + Number(pile === 0),
      })),
    );
  }
  const stacks = (await world.worker.client.snapshot()).groundItems;
  await world.worker.client.ticks(DUE_TICK - world.read(readMeta).tick);
  if (dice.chance(0.7)) await world.worker.crashAndRestart();
  await world.worker.client.ticks(Math.ceil(stacks.length / MOST_IN_A_TICK));

  const despawns = eventsSoFar().filter((event) => event.type === "ITEM_DESPAWNED");
  const atOnce = despawns.filter(({ tick }) => tick <= DUE_TICK).length;
  if (atOnce !== MOST_IN_A_TICK) throw new Finding(`${atOnce} stacks of a burst went by its first tick`);
  const serialOf = (entityId: string) => Number(entityId.split("_")[1]);
  const inOrder = stacks.sort((a, b) => a.despawnTick - b.despawnTick || serialOf(a.entityId) - serialOf(b.entityId));
  mustMatch(
    "A burst of timers did not fire once each, in order",
    despawns.map(({ itemId }) => itemId),
    inOrder.map(({ entityId }) => entityId),
  );
  seen.add("timers carried over", despawns.length - atOnce);
  await world.closeBooks();
}
