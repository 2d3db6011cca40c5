import { expect, test } from "vitest";
import { exchange, grant, STAFF, TestWorld, WILDERNESS, WITH_CONTAINERS } from "../testing/index.ts";

const withIds = (list) =>
  list.filter(({ instanceId }) => instanceId).map(({ instanceId, data }) => ({ instanceId, data }));
const staff = (type, deathId, rest) => ({ type: `staff.${type}`, deathId, ...STAFF, ...rest });

/** A player in the wilderness with one plain sword and one with data. */
function armed(changes) {
  const world = new TestWorld(changes);
  const playerId = world.join({ bronze_sword: 1 }, WILDERNESS);
  world.ok(grant(playerId, "bronze_sword", 1, { data: { wear: 40 } }));
  return { world, playerId, ...withIds(world.player(playerId).inventory)[0] };
}

test.each([
  ["a stackable item", "coins", 1, {}],
  ["several units", "shark", 2, {}],
  ["more than 1 KiB", "shark", 1, { text: "é".repeat(510) }],
  ["a list", "shark", 1, []],
])("data is refused for %s", (_what, itemId, quantity, data) => {
  const world = new TestWorld();
  expect(world.refusal(grant(world.join(), itemId, quantity, { data }))).toBe("invalid_command");
});

test("a unit with data never stacks, in a bank or once its item starts to", () => {
  const { world, playerId } = armed(WITH_CONTAINERS);
  world.restartWith({ ...WITH_CONTAINERS, items: { bronze_sword: { stackable: true } } });
  world.ok(exchange({ from: playerId, to: playerId, toContainer: "bank", itemId: "bronze_sword", quantity: 2 }));
  expect(world.player(playerId).containers.bank).toHaveLength(2);
  world.ok({ type: "item.drop", playerId, itemId: "bronze_sword", quantity: 2, container: "bank" });
  expect(world.pile(WILDERNESS).items.map(({ data }) => data)).toEqual([{ wear: 40 }, undefined]);
});

test("a recreated unit has its id and its last data, which no event for everyone shows", () => {
  const { world, playerId, instanceId } = armed();
  world.ok(
    { type: "item.equip", playerId, itemId: "bronze_sword", slot: 1 },
    { type: "item.update", playerId, instanceId, data: { wear: 39 } },
  );
  const deathId = world.kill(playerId);
  world.advance(201);
  expect(world.refusal(staff("restore", deathId, { items: [{ itemId: "bronze_sword", quantity: 2 }] }))).toBe(
    "nothing_to_restore",
  );
  world.ok(staff("restore", deathId, { items: [{ itemId: "bronze_sword", quantity: 1, instanceId }] }));
  expect(world.player(playerId).inventory).toEqual([
    { itemId: "bronze_sword", quantity: 1, slot: 0, instanceId, data: { wear: 39 } },
  ]);
  expect(JSON.stringify(world.events.filter(({ audience }) => audience === "all"))).not.toMatch(/wear|instanceId/);
});

test("a minted copy has the same data and a new id, and reclaiming it leaves the original taken", () => {
  const { world, playerId, instanceId, data } = armed();
  const killerId = world.join({}, WILDERNESS);
  const deathId = world.kill(playerId, { killerId });
  world.ok({ type: "item.pickup", playerId: killerId, entityId: world.stackOf("bronze_sword", WILDERNESS) });
  world.advance(5);
  world.ok(staff("restore", deathId, { includeTaken: true }));
  const [copy] = withIds(world.player(playerId).inventory);
  expect([copy.data, copy.instanceId === instanceId]).toEqual([data, false]);

  world.ok(staff("reclaim", deathId));
  expect(world.death(deathId).fates.filter((fate) => fate.instanceId)).toMatchObject([
    { fate: "taken", by: killerId, instanceId },
  ]);
  expect(withIds(world.player(killerId).inventory)).toEqual([{ instanceId, data }]);
});

test("a reclaim takes no unit with an id in place of a plain one", () => {
  const world = new TestWorld();
  const playerId = world.join({ bronze_sword: 1 }, WILDERNESS);
  const deathId = world.kill(playerId);
  world.advance(5);
  world.ok(staff("restore", deathId));
  world.ok(
    { type: "item.consume", playerId, itemId: "bronze_sword", quantity: 1 },
    grant(playerId, "bronze_sword", 1, { data: {} }),
  );
  expect(world.refusal(staff("reclaim", deathId))).toBe("not_held");
});

test("only its holder can update a unit", () => {
  const { world, instanceId } = armed();
  expect(world.refusal({ type: "item.update", playerId: world.join(), instanceId, data: {} })).toBe("not_held");
});
