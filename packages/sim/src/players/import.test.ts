import { expect, test } from "vitest";
import { TestWorld, WITH_CONTAINERS } from "../testing/index.ts";

const account = (rest) => ({ type: "player.import", playerId: "ada", ...rest });
const entry = (itemId, quantity = 1, slot) => ({ itemId, quantity, slot });

test("an import creates an offline player with their slots, once, and a dry run creates nobody", () => {
  const world = new TestWorld(WITH_CONTAINERS);
  const command = account({
    inventory: [entry("shark", 2), entry("coins", 5, 0)],
    equipment: { weapon: { itemId: "great_axe", quantity: 1, data: { kills: 3 } } },
    containers: { bank: [entry("shark", 500, 2)] },
  });
  expect(world.tick([{ ...command, dryRun: true }])).toMatchObject({
    results: [{ ok: true, skipped: false }],
    ledger: [],
  });
  expect([world.ok(command).skipped, world.ok(command).skipped]).toEqual([false, true]);
  expect(world.player("ada")).toMatchObject({
    online: false,
    inventory: [entry("shark", 1, 1), entry("shark", 1, 2), entry("coins", 5, 0)],
    equipment: { weapon: { data: { kills: 3 }, instanceId: expect.any(String) } },
    containers: { bank: [entry("shark", 500, 2)], bag: [] },
  });
});

test("a player who was never imported is not skipped in silence", () => {
  const world = new TestWorld();
  expect(world.refusal(account({ playerId: world.join() }))).toBe("already_exists");
});

test.each([
  [{ inventory: [entry("sharck")] }, /sharck/],
  [{ inventory: [entry("shark", 29)] }, /needs 29 slots/],
  [{ inventory: [entry("shark", 1, 28)] }, /slot 28/],
  [{ inventory: [entry("shark", 1, 3), entry("bones", 1, 3)] }, /shares slot 3/],
  [{ inventory: [entry("shark", 2, 3)] }, /doesn't stack/],
  [{ inventory: [entry("coins", 1, 3), entry("coins", 1, 4)] }, /stacks here/],
  [{ inventory: [{ ...entry("shark"), instanceId: "mine" }] }, /instanceId/],
  [{ containers: { bank: [entry("shark", 2 ** 31 - 1), entry("shark")] } }, /more than a stack/],
  [{ containers: { vault: [] } }, /vault/],
  [{ equipment: { ring: { itemId: "great_axe", quantity: 1 } } }, /ring slot/],
  [
    { equipment: { weapon: { itemId: "great_axe", quantity: 1 }, shield: { itemId: "bronze_shield", quantity: 1 } } },
    /weapon slot/,
  ],
])("a bad account changes nothing, and is told why: %j", (fields, message) => {
  const world = new TestWorld(WITH_CONTAINERS);
  expect(world.tick([account(fields)])).toMatchObject({
    results: [{ ok: false, message: expect.stringMatching(message) }],
    events: [],
  });
});
