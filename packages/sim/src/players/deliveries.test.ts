import { describe, expect, test } from "vitest";
import { ARENA, STAFF, TestWorld, TOWN, tally, WILDERNESS } from "../testing/index.ts";

function owed(units = {}, position = TOWN) {
  const world = new TestWorld();
  const playerId = world.join(units, position);
  const send = { type: "staff.compensate", playerId, items: [{ itemId: "shark", quantity: 10 }], ...STAFF };
  return { world, playerId, send, waiting: () => tally(world.player(playerId).delivery) };
}

describe("a delivery", () => {
  test("brings what fits in the tick's cleanup, and the rest as room appears", () => {
    const { world, playerId, send, waiting } = owed({ bones: 26 });
    world.ok(send);
    expect(waiting()).toEqual({ shark: 8 });
    world.ok({ type: "item.consume", playerId, itemId: "bones", quantity: 20 });
    expect(waiting()).toEqual({});
    expect(world.eventsOf("ITEMS_DELIVERED").map(({ to, items }) => [to, tally(items)])).toEqual([
      [playerId, { shark: 2 }],
      [playerId, { shark: 8 }],
    ]);
  });

  test.each([
    ["offline", { type: "player.leave" }, { type: "player.join" }],
    ["dead", { type: "player.kill" }, { type: "player.respawn" }],
    ["in the wilderness", { type: "player.move", position: WILDERNESS }, { type: "player.move", position: ARENA }],
  ])("waits while the player is %s", (_state, enter, exit) => {
    const { world, playerId, send, waiting } = owed();
    world.ok({ ...enter, playerId }, send);
    world.advance(2);
    expect(waiting()).toEqual({ shark: 10 });
    world.ok({ ...exit, playerId });
    expect(waiting()).toEqual({});
  });

  test("waits while the player is duelling", () => {
    const { world, playerId, send, waiting } = owed();
    const rival = world.join();
    world.ok({ type: "duel.start", playerIds: [playerId, rival] }, send);
    expect(waiting()).toEqual({ shark: 10 });
    world.ok({ type: "duel.end", playerId: rival });
    expect(waiting()).toEqual({});
  });

  test("can be claimed in any zone, and a claim may bring nothing", () => {
    const { world, playerId, send } = owed({ bones: 25 }, WILDERNESS);
    const claim = { type: "delivery.claim", playerId };
    expect(tally(world.ok(send, claim).items)).toEqual({ shark: 3 });
    expect(world.ok(claim).items).toEqual([]);
  });
});
