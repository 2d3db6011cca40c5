import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { TOWN, WILDERNESS } from "@sexton/sim/testing";
import { writeTogether } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { joinWith, TestEngine } from "../harness/index.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

const TICKS_PER_VISITOR = 10;

/** Each visitor is new, dies, and leaves: every third one while still dead. */
function visit(n) {
  const [playerId, previous] = [`visitor-${n}`, `visitor-${n - 1}`];
  const position = { ...(n % 2 === 0 ? TOWN : WILDERNESS), z: n % 40 };
  return [
    ...joinWith(playerId, { shark: 4, coins: 100 }, position),
    { type: "player.kill", id: `kill-${n}`, playerId },
    ...(n % 3 === 0 ? [{ type: "player.leave", playerId }] : []),
    { type: "player.leave", playerId: previous },
  ];
}

test("memory stays flat over 100,000 ticks with players coming and going", () => {
  const engine = new TestEngine();
  const heapAfter = (lastTick) => {
    // One transaction, so that the test doesn't wait for the disk 100,000 times.
    writeTogether(engine.db, () => {
      for (let { tick } = engine.world; tick < lastTick; tick++)
        engine.play(tick % TICKS_PER_VISITOR === 0 ? visit(tick / TICKS_PER_VISITOR) : []);
    });
    collectGarbage();
    return process.memoryUsage().heapUsed;
  };
  const [early, late] = [heapAfter(20_000), heapAfter(100_000)];

  expect(engine.world.counters.death).toBe(10_000);
  expect(engine.world.players.size).toBeLessThan(100);
  // Holding on to the 8,000 later visitors alone would take over 3 MB.
  expect(late - early).toBeLessThan(1_000_000);
}, 600_000);
