import { MAX_BODY_BYTES, MAX_CONTAINER_SLOTS, MAX_STACK, MAX_WORK } from "@sexton/protocol";
import { describe, expect, test } from "vitest";
import { workOf } from "../commands/work.ts";
import { ARENA, exchange, grant, item, LOADOUT, STAFF, TOWN, tinyCatalog, WILDERNESS } from "../testing/index.ts";
import { sealTransfer } from "./seal.ts";
import { arrive, holdingsOf, leave, named } from "./worlds.fixture.ts";

const out = (playerId, toWorld = "south") => ({ type: "player.transferOut", playerId, toWorld });

function wellOff(world) {
  const playerId = world.join({ shark: 2, dragon_scimitar: 1, arrows: 70, coins: 5 });
  world.ok(
    { type: "player.rename", playerId, name: "Zoë" },
    { type: "item.equip", playerId, itemId: "arrows" },
    { type: "item.arrange", playerId, from: 0, to: 20 },
    grant(playerId, "shark", 900, { container: "bank" }),
    grant(playerId, "bronze_sword", 1, { container: "bank", data: JSON.parse('{"__proto__":1,"of":"\\ud800é"}') }),
    { type: "item.arrange", playerId, container: "bank", from: 0, to: 99 },
    grant(playerId, "bones", 2, { container: "bag" }),
    { type: "player.leave", playerId },
    { type: "staff.compensate", playerId, items: [{ itemId: "bones", quantity: 99 }], ...STAFF },
  );
  return playerId;
}

test("a character arrives offline with its name and every slot, id and datum, and nothing stays in memory", () => {
  const [north, south] = [named("north"), named("south")];
  const playerId = wellOff(north);
  const before = holdingsOf(north, playerId);
  south.ok(arrive(leave(north, playerId, "south")));

  expect(holdingsOf(south, playerId)).toEqual(before);
  expect(south.player(playerId)).toMatchObject({ name: "Zoë", online: false });
  expect([north.owned(playerId), north.player(playerId).away]).toEqual([{}, { toWorld: "south", hop: 1 }]);
  expect(north.eventsOf("PLAYER_TRANSFERRED_OUT")).toMatchObject([{ playerId, toWorld: "south", hop: 1 }]);
  expect(south.eventsOf("PLAYER_TRANSFERRED_IN")).toMatchObject([{ playerId, fromWorld: "north", hop: 1 }]);
  for (const { world } of [north, south]) expect([world.players.size, world.hops]).toEqual([0, undefined]);
});

test("a world with fewer slots and no bank keeps the layout, and gives it back", () => {
  const [north, south] = [named("north"), named("south", { rules: { inventorySlots: 3 } })];
  const playerId = wellOff(north);
  const before = holdingsOf(north, playerId);
  south.ok(arrive(leave(north, playerId, "south")));
  expect(holdingsOf(south, playerId)).toEqual(before);
  north.ok(arrive(leave(south, playerId, "north")));
  expect(holdingsOf(north, playerId)).toEqual(before);
  expect(north.player(playerId).away).toBeUndefined();
});

test("units that stack only in the other world become one stack there", () => {
  const [north, south] = [named("north"), named("south", { items: { shark: { stackable: true } } })];
  const playerId = north.join({ shark: 3 });
  south.ok(arrive(leave(north, playerId, "south")));
  expect(south.player(playerId).inventory).toEqual([{ itemId: "shark", quantity: 3, slot: 0 }]);
});

test("an unknown item arrives, outlasts a restart and a reload, and can't be created until it is defined", () => {
  const [north, south] = [named("north"), named("south", { items: { shark: null } })];
  const playerId = north.join({ shark: 1 });
  south.ok(arrive(leave(north, playerId, "south")));
  south.restartWith({ items: { shark: null } });
  south.reload(tinyCatalog({ items: { shark: null } }));
  south.ok({ type: "player.join", playerId });
  expect(south.refusal(grant(playerId, "shark"))).toBe("not_found");
  expect(south.fates(south.kill(playerId))).toEqual({ kept: { shark: 1 } });
  south.reload(tinyCatalog());
  south.advance(6);
  south.ok(grant(playerId, "shark"));
});

test("only a real player who is offline, alive and in no duel leaves, and only for another world", () => {
  const north = named("north");
  const [online, dead, duelling] = [north.join(), north.join(LOADOUT), north.join({}, ARENA)];
  north.ok({ type: "duel.start", playerIds: [online, duelling] }, { type: "player.leave", playerId: duelling });
  north.ok({ type: "player.leave", playerId: dead }, { type: "player.kill", playerId: dead });
  const { playerId: tester } = north.ok({
    type: "staff.testDeath",
    loadout: [],
    position: TOWN,
    offline: true,
    ...STAFF,
  });
  expect([online, dead, duelling, tester, "nobody"].map((id) => north.refusal(out(id)))).toEqual([
    "player_online",
    "player_dead",
    "in_duel",
    "protected",
    "not_found",
  ]);
  expect(north.refusal(out(wellOff(north), "north"))).toBe("invalid_command");
});

test("the game can do nothing for an away player but ask again, and may still name them as a killer", () => {
  const north = named("north");
  const [playerId, other] = [north.join({ coins: 5 }), north.join({ coins: 5 })];
  const transfer = leave(north, playerId, "south");
  for (const command of [
    out(playerId, "east"),
    grant(playerId, "coins", 1, { overflow: "deliver" }),
    exchange({ from: other, to: playerId, itemId: "coins", quantity: 1 }),
    { type: "duel.start", playerIds: [other, playerId] },
    { type: "player.rename", playerId, name: "Else" },
    ...["player.join", "player.leave", "player.kill", "player.import"].map((type) => ({ type, playerId })),
  ])
    expect(north.refusal(command), command.type).toBe("player_away");
  north.kill(other, { killerId: playerId });
  expect(north.ok(out(playerId)).transfer).toBe(transfer);
});

test("a transfer is checked for damage, then its world, then its number, then who is here", () => {
  const [north, south] = [named("north"), named("south")];
  const playerId = north.join({ coins: 5 });
  const transfer = leave(north, playerId, "south");
  const flipped = (at) => transfer.slice(0, at) + (transfer[at] === "A" ? "B" : "A") + transfer.slice(at + 1);
  for (const damaged of ["", `${transfer}.`, `${transfer}\n`, ...[...transfer].map((_, at) => flipped(at))])
    expect(north.refusal(arrive(damaged))).toBe("invalid_command");
  expect(south.send(arrive(transfer.replace("transfer1", "transfer2"))).message).toMatch(/newer Sexton/);
  expect(north.refusal(arrive(transfer))).toBe("wrong_world");

  south.ok({ type: "player.join", playerId });
  expect(south.refusal(arrive(transfer))).toBe("player_present");
  south.ok({ type: "player.leave", playerId }, arrive(transfer), { type: "player.join", playerId });
  expect(south.send(arrive(transfer))).toMatchObject({ code: "already_exists", arrived: true });
});

test("commands of one tick see each other's hops", () => {
  const [north, south] = [named("north"), named("south")];
  const playerId = north.join({ coins: 5 });
  const transfer = leave(north, playerId, "south");
  const onward = out(playerId, "east");
  const { results } = south.tick([arrive(transfer), arrive(transfer), onward, onward, arrive(transfer)]);
  expect(results.map(({ code }) => code)).toEqual([
    undefined,
    "already_exists",
    undefined,
    undefined,
    "already_exists",
  ]);
  expect(results[3]).toEqual(results[2]);
});

test("a copy that still lives in its home, as after a restore, is no namesake", () => {
  const [north, restored, south] = [named("north"), named("north"), named("south")];
  const playerId = north.join({ coins: 5 });
  restored.ok({ type: "player.leave", playerId: restored.join({ coins: 5 }) });
  south.ok(arrive(leave(north, playerId, "south")));
  expect(restored.refusal(arrive(leave(south, playerId, "north")))).toBe("player_present");
});

test("all that a namesake has goes to the delivery, even when it is dead in a duel or dead with a lock", () => {
  for (const duels of [true, false]) {
    const [north, south] = [named("north"), named("south")];
    const playerId = north.join({ bones: 28 });
    south.join(LOADOUT);
    south.ok(grant(playerId, "bones", 3, { container: "bank" }), { type: "player.leave", playerId });
    if (duels) south.ok({ type: "duel.start", playerIds: [playerId, south.join()] });
    south.kill(playerId);
    const { inventory } = north.player(playerId);
    south.ok(arrive(leave(north, playerId, "south")));
    expect(south.player(playerId)).toMatchObject({ dead: false, inventory, locks: [] });
    expect(south.owned(playerId)).toEqual({ ...LOADOUT, bones: 31 });
  }
});

test("a gravestone stays behind, for its owner to come back to", () => {
  const [north, south] = [named("north"), named("south")];
  const { playerId, gravestoneId } = north.bury();
  south.ok(arrive(leave(north, playerId, "south")));
  north.ok(arrive(leave(south, playerId, "north")), { type: "player.join", playerId });
  north.ok({ type: "gravestone.loot", playerId, gravestoneId });
  expect(north.owned(playerId)).toEqual(LOADOUT);
});

test("what a taker has carried to another world can't be taken back or recreated", () => {
  const north = named("north");
  const [victim, taker] = [north.join({ shark: 1 }, WILDERNESS), north.join({}, WILDERNESS)];
  const deathId = north.kill(victim, { killerId: taker });
  north.ok({ type: "item.pickup", playerId: taker, entityId: north.stackOf("shark", WILDERNESS) });
  leave(north, taker, "south");
  expect(north.refusal({ type: "staff.restore", deathId, fromTaker: true, ...STAFF })).toBe("nothing_to_restore");
});

test("an erased name leaves the kept transfer, which still arrives, and only once in either form", () => {
  const [north, south] = [named("north"), named("south")];
  const playerId = wellOff(north);
  const [owned, first] = [north.owned(playerId), leave(north, playerId, "south")];
  const { transfer } = north.ok({ type: "staff.erasePlayer", playerId, ...STAFF }, out(playerId));
  expect(north.ok(out(playerId)).transfer).toBe(transfer);
  south.ok(arrive(transfer));
  expect([south.player(playerId).name, south.owned(playerId)]).toEqual(["Erased player", owned]);
  expect(south.send(arrive(first))).toMatchObject({ code: "already_exists", arrived: true });
});

test("a full container of 1 KiB units fits a request, and more than a request holds stays where it is", () => {
  const names = ["a", "b", "c"];
  const containers = Object.fromEntries(names.map((name) => [name, { slots: MAX_CONTAINER_SLOTS, onDeath: "keep" }]));
  const [north, south] = [named("north", { rules: { containers } }), named("south")];
  const data = { text: '"'.repeat(506) };
  const fill = (playerId, container) =>
    north.ok(...Array(MAX_CONTAINER_SLOTS).fill(grant(playerId, "shark", 1, { container, data })));

  const [fits, hoarder] = [north.join(), north.join()];
  fill(fits, "a");
  const command = arrive(leave(north, fits, "south"));
  expect(JSON.stringify(command).length).toBeLessThan(MAX_BODY_BYTES);
  expect(workOf(south.world.catalog, [command])).toBeLessThan(MAX_WORK);
  south.ok(command);
  expect(south.player(fits).containers.a).toHaveLength(MAX_CONTAINER_SLOTS);

  for (const name of names) fill(hoarder, name);
  north.ok({ type: "player.leave", playerId: hoarder });
  expect(north.refusal(out(hoarder))).toBe("too_large");
  expect(north.player(hoarder).containers.c).toHaveLength(MAX_CONTAINER_SLOTS);
});

describe("a transfer with a right checksum that no world wrote", () => {
  const shark = { itemId: "shark", quantity: 1, stacked: false, slot: 0 };
  const made = (places, definitions = [item("shark", 1)], head = {}) =>
    sealTransfer({
      ...{ playerId: "ann", home: "north", hop: 1, fromWorld: "north", toWorld: "south", name: "<Ann>", ...head },
      cargo: JSON.stringify({ places, definitions }),
    });
  const carrying = (...entries) => made([["inventory", entries]]);

  test.each([
    ["a million loose units in a slot", carrying({ ...shark, quantity: 1e6 }), /more in a slot/],
    ["two entries in a slot", carrying(shark, shark), /more in a slot/],
    ["a slot past any container's end", carrying({ ...shark, slot: 1e9 }), /inventory\.slot/],
    ["no units", carrying({ ...shark, quantity: 0 }), /inventory\.quantity/],
    ["data without an id", carrying({ ...shark, data: {} }), /both an id and data/],
    ["too much data", carrying({ ...shark, instanceId: "a", data: { a: "a".repeat(1024) } }), /1024 bytes/],
    ["a place that is not a player's", made([["ground", [shark]]]), /must be a player's/],
    ["a container named __proto__", made([["container:__proto__", [shark]]]), /must be a player's/],
    ["a place twice", made(Array(2).fill(["inventory", [shark]])), /a place twice/],
    ["more than can be summed", made([["delivery", [{ ...shark, slot: undefined, quantity: 2 ** 52 }]]]), /too many/],
    ["an item without a definition", made([["inventory", [shark]]], []), /definitions/],
    ["a definition without an item", made([]), /definitions/],
    ["a test player", made([], [], { playerId: "sexton-test-1" }), /kept for test deaths/],
    ["its destination as its source", made([], [], { fromWorld: "south" }), /is this world/],
  ])("is refused for %s", (_what, transfer, message) => {
    const south = named("south");
    expect(south.refusal(arrive(transfer))).toBe("invalid_command");
    expect(south.send(arrive(transfer)).message).toMatch(message);
  });

  test("can't overfill a stack, redefine an item or bring an unclean name", () => {
    const south = named("south");
    const full = { ...shark, stacked: true, quantity: MAX_STACK };
    south.ok(arrive(carrying(full, { ...full, slot: 1 })));
    const stack = { itemId: "shark", quantity: MAX_STACK };
    expect(south.player("ann")).toMatchObject({ name: "Ann", inventory: [stack], delivery: [stack] });
    expect(south.world.catalog.items.get("shark").value).toBe(800);
  });
});
