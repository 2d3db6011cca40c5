import { describe, expect, test } from "vitest";
import { exchange, grant, itemsOf, STAFF, TestWorld, tally, WILDERNESS } from "../testing/index.ts";

const RULES = {
  rules: { containers: { bank: { slots: 10, stackAll: true, onDeath: "keep" } }, deathCooldownTicks: 0 },
};
const confiscate = (playerId, units, toPlayerId) => ({
  type: "staff.confiscate",
  playerId,
  items: Array.isArray(units) ? units : itemsOf(units),
  toPlayerId,
  ...STAFF,
});
const restore = (deathId, rest) => ({ type: "staff.restore", deathId, ...STAFF, ...rest });

/** Kills the victim in the wilderness with `grants`, of which the takers pick up a stack each in turn. */
function rob(world, victimId, grants, ...takerIds) {
  world.ok({ type: "player.move", playerId: victimId, position: WILDERNESS }, ...grants);
  const deathId = world.kill(victimId);
  const [protectedUntil = 0] = world.pile(WILDERNESS).items.map(({ lootProtectionTick }) => lootProtectionTick);
  world.advanceTo(Math.max(world.now, protectedUntil));
  world.ok(
    ...world.pile(WILDERNESS).items.map(({ entityId }, index) => ({
      type: "item.pickup",
      playerId: takerIds[index % takerIds.length],
      entityId,
    })),
  );
  world.advance(30);
  return deathId;
}

function setUp() {
  const world = new TestWorld(RULES);
  return { world, victim: world.join(), thief: world.join({}, WILDERNESS), mule: world.join({}, WILDERNESS) };
}

describe("a confiscation", () => {
  test("takes from the delivery, the inventory, the equipment and then containers, of a player who is offline", () => {
    const { world, thief } = setUp();
    world.ok(grant(thief, "bronze_sword", 2, { container: "bank" }), grant(thief, "bronze_sword", 2));
    world.ok(
      { type: "item.equip", playerId: thief, itemId: "bronze_sword" },
      { type: "player.leave", playerId: thief },
    );
    world.ok({ type: "staff.compensate", playerId: thief, items: itemsOf({ bronze_sword: 1 }), ...STAFF });
    expect(world.refusal(confiscate(thief, { bronze_sword: 6 }))).toBe("not_held");
    const { ledger } = world.tick([confiscate(thief, { bronze_sword: 4 })]);
    expect(ledger.map(({ fromKind }) => fromKind)).toEqual(["delivery", "inventory", "weapon", "container:bank"]);
    expect([ledger[0].toId, world.owned(thief)]).toEqual(["confiscated", { bronze_sword: 1 }]);
  });

  test("counts an item that is listed twice once, and refuses strangers and the same player", () => {
    const { world, thief } = setUp();
    world.ok(grant(thief, "coins", 10));
    expect(world.refusal(confiscate(thief, [...itemsOf({ coins: 6 }), ...itemsOf({ coins: 6 })]))).toBe("not_held");
    expect(world.refusal(confiscate(thief, { coins: 1 }, "nobody"))).toBe("not_found");
    expect(world.refusal(confiscate(thief, { coins: 1 }, thief))).toBe("invalid_command");
  });

  test("settles what was taken from the victim's deaths, oldest first, and is audited under both", () => {
    const { world, victim, thief, mule } = setUp();
    const [others, older, newer] = [mule, thief, thief].map((id) =>
      rob(world, victim, [grant(victim, "coins", 100)], id),
    );
    world.ok(confiscate(thief, { coins: 130 }, victim));
    expect([others, older, newer].map((deathId) => world.fates(deathId))).toEqual([
      { taken: { coins: 100 } },
      { restored: { coins: 100 } },
      { taken: { coins: 70 }, restored: { coins: 30 } },
    ]);
    expect(world.auditOf("staff.confiscate").map(({ playerId }) => playerId)).toEqual([thief, victim]);
    world.ok(grant(thief, "coins", 500), confiscate(thief, { coins: 500 }, victim));
    expect([world.fates(newer), world.owned(victim)]).toEqual([{ restored: { coins: 100 } }, { coins: 630 }]);
  });

  test("takes a unit with an id only by it, and settles its death whoever holds it by then", () => {
    const { world, victim, thief, mule } = setUp();
    const deathId = rob(world, victim, [grant(victim, "bronze_sword", 1, { data: { charges: 7 } })], thief);
    const [{ instanceId }] = world.player(thief).inventory;
    world.ok(exchange({ from: thief, to: mule, itemId: "bronze_sword", quantity: 1 }));
    expect(world.refusal(confiscate(mule, { bronze_sword: 1 }, victim))).toBe("not_held");
    world.ok(confiscate(mule, [{ itemId: "bronze_sword", quantity: 1, instanceId }], victim));
    expect(world.player(victim).inventory).toMatchObject([{ instanceId, data: { charges: 7 } }]);
    expect(world.refusal(restore(deathId, { includeTaken: true }))).toBe("nothing_to_restore");
  });
});

describe("a restore from the takers", () => {
  test("takes what each still holds, online or not, and mints only the rest, when asked to", () => {
    const { world, victim, thief, mule } = setUp();
    const deathId = rob(world, victim, [grant(victim, "shark", 4)], thief, mule);
    world.ok(grant(mule, "shark", 5), { type: "player.leave", playerId: mule });
    world.ok({ type: "item.consume", playerId: thief, itemId: "shark", quantity: 1 });
    const plan = world.ok(restore(deathId, { fromTaker: true, dryRun: true }));
    expect([tally(plan.moved), plan.minted, plan.restoreId]).toEqual([{ shark: 3 }, [], undefined]);

    const { moved, minted } = world.ok(restore(deathId, { fromTaker: true, includeTaken: true }));
    expect([tally(moved), tally(minted)]).toEqual([{ shark: 3 }, { shark: 1 }]);
    expect([victim, thief, mule].map((id) => world.owned(id))).toEqual([{ shark: 4 }, {}, { shark: 5 }]);
    const audited = world.auditOf("staff.restore").map(({ playerId }) => playerId);
    expect(audited.toSorted()).toEqual([victim, thief, mule]);
    expect(world.refusal(restore(deathId, { fromTaker: true }))).toBe("nothing_to_restore");
  });

  test("never takes a plain unit in place of one with an id", () => {
    const { world, victim, thief, mule } = setUp();
    const deathId = rob(world, victim, [grant(victim, "bronze_sword", 1, { data: { charges: 7 } })], thief);
    world.ok(exchange({ from: thief, to: mule, itemId: "bronze_sword", quantity: 1 }), grant(thief, "bronze_sword"));
    expect(world.refusal(restore(deathId, { fromTaker: true }))).toBe("nothing_to_restore");
  });
});
