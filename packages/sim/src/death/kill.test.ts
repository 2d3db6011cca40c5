import { describe, expect, test } from "vitest";
import { ARENA, DROPPED, KEPT, LOADOUT, STAFF, TestWorld, TOWN, tally, WILDERNESS } from "../testing/index.ts";

describe("a death in a safe area", () => {
  test("keeps the scimitar, the platebody and one shark, and locks nine sharks and 50,000 coins", () => {
    const world = new TestWorld();
    const playerId = world.join(LOADOUT);
    const deathId = world.kill(playerId, { killedBy: "Goblin" });
    expect(world.death(deathId)).toMatchObject({
      zoneType: "SAFE_AREA",
      killedBy: "Goblin",
      position: TOWN,
      gravestone: null,
    });
    expect(world.death(deathId).lock).toEqual({
      timestamp: world.now * 600,
      itemCount: 10,
      keptItems: [
        { itemId: "dragon_scimitar", quantity: 1 },
        { itemId: "rune_platebody", quantity: 1 },
        { itemId: "shark", quantity: 1 },
      ],
      items: [
        { itemId: "shark", quantity: 9 },
        { itemId: "coins", quantity: 50_000 },
      ],
      groundItemIds: [],
    });
    expect(world.owned(playerId)).toEqual({});
    expect(world.fates(deathId)).toEqual({ kept: KEPT, locked: DROPPED });
  });

  test("takes what is worn as well as what is held, each unit once", () => {
    const world = new TestWorld();
    const playerId = world.join({ ...LOADOUT, arrows: 40 });
    for (const itemId of ["dragon_scimitar", "rune_platebody", "arrows"])
      world.ok({ type: "item.equip", playerId, itemId });
    const deathId = world.kill(playerId);
    expect(world.player(playerId).equipment).toEqual({});
    expect(world.fates(deathId)).toEqual({ kept: KEPT, locked: { ...DROPPED, arrows: 40 } });
  });

  test("ranks by the value of a unit, and keeps part of a stack without expanding it", () => {
    const world = new TestWorld();
    const deathId = world.kill(world.join({ coins: 2_147_483_647, bones: 1 }));
    expect(world.fates(deathId)).toEqual({ kept: { bones: 1, coins: 2 }, locked: { coins: 2_147_483_645 } });
  });

  test("gives a tie in value to the earlier entry", () => {
    const world = new TestWorld({ rules: { itemsKeptOnDeath: 1 } });
    const deathId = world.kill(world.join({ bronze_shield: 1, bronze_sword: 1 }));
    expect(world.fates(deathId).kept).toEqual({ bronze_shield: 1 });
  });

  test("gives a tie in value to the inventory before equipment", () => {
    const world = new TestWorld({ rules: { itemsKeptOnDeath: 1 } });
    const playerId = world.join({ bronze_sword: 1, bronze_shield: 1 });
    world.ok({ type: "item.equip", playerId, itemId: "bronze_sword" });
    expect(world.fates(world.kill(playerId)).kept).toEqual({ bronze_shield: 1 });
  });

  test("keeps nothing when the rules keep nothing", () => {
    const world = new TestWorld({ rules: { itemsKeptOnDeath: 0 } });
    expect(world.fates(world.kill(world.join(LOADOUT)))).toEqual({ locked: LOADOUT });
  });

  test("leaves the delivery alone", () => {
    const world = new TestWorld();
    const playerId = world.join({ bones: 28 });
    world.ok({ type: "item.grant", playerId, itemId: "shark", quantity: 2, overflow: "deliver" });
    world.kill(playerId);
    expect(world.owned(playerId)).toEqual({ shark: 2 });
  });
});

describe("a death in the wilderness", () => {
  test("drops everything at once, protected for the killer, with a lock and no gravestone", () => {
    const world = new TestWorld();
    const [playerId, killerId] = [world.join(LOADOUT, WILDERNESS), world.join()];
    const deathId = world.kill(playerId, { killerId });
    expect(tally(world.pile(WILDERNESS, killerId).items)).toEqual(LOADOUT);
    expect(world.pile(WILDERNESS, playerId).items).toEqual([]);
    expect(world.death(deathId).lock).toMatchObject({ itemCount: 13, keptItems: [] });
    expect(world.death(deathId).lock.groundItemIds).toHaveLength(13);
    world.advance(5);
    expect([world.owned(playerId), world.death(deathId).gravestone]).toEqual([{}, null]);
  });

  test("is protected for the victim when there is no killer", () => {
    const world = new TestWorld();
    const [playerId, stranger] = [world.join(LOADOUT, WILDERNESS), world.join()];
    world.kill(playerId);
    expect(tally(world.pile(WILDERNESS, playerId).items)).toEqual(LOADOUT);
    expect(world.pile(WILDERNESS, stranger).items).toEqual([]);
  });

  test("has its lock cleared when the items despawn, two minutes later", () => {
    const world = new TestWorld();
    const deathId = world.kill(world.join(LOADOUT, WILDERNESS));
    world.advance(199);
    expect(world.death(deathId).lock).not.toBeNull();
    world.advance(1);
    expect([world.death(deathId).lock, world.fates(deathId)]).toEqual([null, { destroyed: LOADOUT }]);
  });

  test("enters what the ground can't take as destroyed, audits it, and lets it be restored", () => {
    const world = new TestWorld({ rules: { maxGroundItems: 3 } });
    const playerId = world.join(LOADOUT, WILDERNESS);
    const deathId = world.kill(playerId);
    expect(world.fates(deathId)).toEqual({ ground: KEPT, destroyed: DROPPED });
    expect(world.death(deathId).fates.at(-1).cause).toBe("ground_full");
    expect(world.auditOf("GROUND_FULL")).toMatchObject([{ playerId, deathId }]);
    world.ok({ type: "staff.restore", deathId, ...STAFF });
    expect(world.owned(playerId)).toEqual(LOADOUT);
  });

  test("makes two stacks of what is more than one stack holds", () => {
    const world = new TestWorld();
    const playerId = world.join({ arrows: 2_147_483_647 }, WILDERNESS);
    world.ok(
      { type: "item.equip", playerId, itemId: "arrows" },
      { type: "item.grant", playerId, itemId: "arrows", quantity: 5 },
    );
    world.kill(playerId);
    expect(world.pile(WILDERNESS).items.map((stack) => stack.quantity)).toEqual([2_147_483_647, 5]);
  });
});

describe("any death", () => {
  test("in the arena moves nothing, has no lock, and is still recorded", () => {
    const world = new TestWorld();
    const playerId = world.join(LOADOUT, ARENA);
    const deathId = world.kill(playerId);
    expect(world.owned(playerId)).toEqual(LOADOUT);
    world.advance(5);
    expect(world.player(playerId).dead).toBe(false);
    expect(world.death(deathId)).toMatchObject({ zoneType: "DUEL_ARENA", lock: null });
    expect(world.fates(deathId)).toEqual({ kept: LOADOUT });
  });

  test("takes the zone sent with the kill over the map, and a duel over both", () => {
    const world = new TestWorld();
    const [alone, one, other] = [world.join({}, WILDERNESS), world.join({}, WILDERNESS), world.join()];
    world.ok({ type: "duel.start", playerIds: [one, other] });
    const zoneOf = (playerId) => world.ok({ type: "player.kill", playerId, zoneType: "SAFE_AREA" }).zoneType;
    expect([zoneOf(alone), zoneOf(one)]).toEqual(["SAFE_AREA", "DUEL_ARENA"]);
  });

  test("happens at the position sent with the kill", () => {
    const world = new TestWorld();
    world.kill(world.join({ bones: 1 }, TOWN), { position: WILDERNESS });
    expect(world.lying(WILDERNESS)).toEqual({ bones: 1 });
  });

  test("out of bounds is clamped and audited", () => {
    const world = new TestWorld();
    const clamped = world.kill(world.join(), { position: { x: 1e6, y: -99, z: -10_001 } });
    world.kill(world.join(), { position: { x: 10_000, y: 500, z: -10_000 } });
    expect(world.death(clamped).position).toEqual({ x: 10_000, y: -50, z: -10_000 });
    expect(world.auditOf("DEATH_POSITION_CLAMPED").map((row) => row.deathId)).toEqual([clamped]);
  });

  test.each([Number.NaN, Number.POSITIVE_INFINITY])("at a coordinate of %d is refused", (x) => {
    const world = new TestWorld();
    expect(world.refusal({ type: "player.kill", playerId: world.join(LOADOUT), position: { x, y: 0, z: 0 } })).toBe(
      "invalid_command",
    );
  });

  test("is refused for the dead, and within the cooldown", () => {
    const world = new TestWorld({ rules: { deathCooldownTicks: 3 } });
    const playerId = world.join();
    const kill = { type: "player.kill", playerId };
    const { results } = world.tick([kill, kill, { type: "player.respawn", playerId }]);
    expect(results[1].code).toBe("player_dead");
    expect([world.refusal(kill), world.refusal(kill), world.send(kill).ok]).toEqual([
      "death_cooldown",
      "death_cooldown",
      true,
    ]);
  });

  test("can befall a player who has left", () => {
    const world = new TestWorld();
    const playerId = world.join(LOADOUT);
    world.ok({ type: "player.leave", playerId });
    expect(world.fates(world.kill(playerId))).toEqual({ kept: KEPT, locked: DROPPED });
  });

  test("by an unknown killer is refused", () => {
    const world = new TestWorld();
    expect(world.refusal({ type: "player.kill", playerId: world.join(), killerId: "nobody" })).toBe("not_found");
  });

  test("names the killer by killedBy, else by the killer's name, else as unknown", () => {
    const world = new TestWorld();
    world.ok({ type: "player.join", playerId: "k", name: "Kay" });
    const killedBy = (rest) => world.death(world.kill(world.join(), rest)).killedBy;
    expect([{ killedBy: "<Troll>", killerId: "k" }, { killerId: "k" }, {}].map(killedBy)).toEqual([
      "Troll",
      "Kay",
      "unknown",
    ]);
  });

  test("is announced to all by ENTITY_DEATH and PLAYER_SET_DEAD, with nothing of what was carried", () => {
    const world = new TestWorld();
    const playerId = world.join(LOADOUT);
    const { events, results } = world.tick([{ type: "player.kill", playerId, killedBy: "Goblin" }]);
    const shared = {
      seq: expect.any(Number),
      tick: world.now,
      audience: "all",
      deathId: results[0].deathId,
      deathPosition: TOWN,
    };
    expect(events.filter((event) => event.audience === "all")).toEqual([
      { ...shared, type: "ENTITY_DEATH", entityId: playerId, entityType: "player", killedBy: "Goblin" },
      { ...shared, type: "PLAYER_SET_DEAD", playerId, isDead: true },
    ]);
  });
});
