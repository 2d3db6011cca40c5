import { expect, test } from "vitest";
import { TestWorld, TOWN, WILDERNESS } from "../testing/index.ts";
import { MAX_TIMER_WORK } from "./timers.ts";

const spawnOnTile = (x, despawnTicks) => ({
  type: "ground.spawn",
  itemId: "bones",
  quantity: 128,
  position: { ...TOWN, x },
  despawnTicks,
});
const despawned = ({ events }) => events.filter(({ type }) => type === "ITEM_DESPAWNED").map(({ itemId }) => itemId);

test("a burst of timers carries over in order, through a restart, ahead of those that fall due later", () => {
  const world = new TestWorld();
  const piles = MAX_TIMER_WORK / 128 + 2;
  const [later, ...burst] = world
    .tick([spawnOnTile(-1, 2), ...Array.from({ length: piles }, (_, x) => spawnOnTile(x, 1))])
    .results.map(({ entityIds }) => entityIds);

  expect(despawned(world.tick())).toEqual(burst.flat().slice(0, MAX_TIMER_WORK));
  world.restart();
  expect(despawned(world.tick())).toEqual([...burst.flat().slice(MAX_TIMER_WORK), ...later]);
  expect(world.world.groundStacks.size).toBe(0);
});

test("a stack merged from many deaths despawns in one piece, and settles each of them", () => {
  const world = new TestWorld();
  const killerId = world.join();
  const victims = Array.from({ length: 300 }, () => world.join({ coins: 5 }, WILDERNESS));
  const { results } = world.tick(victims.map((playerId) => ({ type: "player.kill", playerId, killerId })));
  world.advance(199);

  expect(despawned(world.tick())).toHaveLength(1);
  expect(world.world.deaths.size).toBe(0);
  for (const { deathId } of results) expect(world.fates(deathId)).toEqual({ destroyed: { coins: 5 } });
});
