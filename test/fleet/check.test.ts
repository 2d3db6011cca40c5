import { verifyWorld } from "@sexton/db";
import { callBack, carryParcels, checkFleet, locate, mendFleet, settleTie } from "@sexton/fleet";
import { WILDERNESS } from "@sexton/sim/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { joinWith } from "../harness/engine.ts";
import { STAFF } from "../harness/index.ts";
import { copiesOf, LocalWorld } from "./check-worlds.ts";

const QUICK = { settleMs: 0 };
const ANN = { playerId: "ann", home: "north" };
const gift = (quantity: number) => ({
  type: "staff.compensate",
  playerId: "ann",
  items: [{ itemId: "coins", quantity }],
  ...STAFF,
});
const codeOf = (world, command) => world.engine.send(command)[0].code;
const arrive = (transfer) => ({ type: "player.transferIn", transfer });

/** Ann is in north, with 7 coins. */
function start() {
  const worlds = ["north", "south", "east"].map((id) => new LocalWorld(id));
  onTestFinished(() => {
    for (const world of worlds) world.close();
  });
  const [north, south, east] = worlds;
  north.ok(...joinWith("ann", { coins: 7 }));
  const [check, mend] = [() => checkFleet(worlds, QUICK), () => mendFleet(worlds, STAFF, QUICK)];
  return { worlds, north, south, east, check, mend, ann: () => copiesOf(worlds, "ann") };
}

test("a stale copy is retired though it is dead, and what the restore undid is listed item by item", async () => {
  const { north, south, check, mend, ann } = start();
  north.ok(...joinWith("bob", {}), {
    type: "item.grant",
    playerId: "bob",
    itemId: "dragon_scimitar",
    quantity: 1,
    data: { wear: 1 },
  });
  const [{ instanceId }] = await north.reader.restores.holdings({ playerId: "bob" });
  const restore = north.backUp();
  const moves = [
    { from: "bob", to: "ann", itemId: "dragon_scimitar", quantity: 1, fromSlot: 0 },
    { from: "ann", to: "bob", itemId: "coins", quantity: 5 },
  ];
  north.ok({ type: "item.exchange", moves, reason: "trade" });
  north.hop("ann", south);
  restore();
  const items = [
    { itemId: "coins", inCopy: 7, inTransfer: 2 },
    { itemId: "dragon_scimitar", instanceId, inCopy: 0, inTransfer: 1 },
  ];
  expect(await check()).toMatchObject({
    ok: false,
    fenced: [{ worldId: "north" }],
    findings: [{ ...ANN, kind: "two", hop: 1, mendable: true }],
    differences: [{ ...ANN, retiredAtMs: null, items }],
  });

  north.ok({ type: "player.join", playerId: "ann", position: WILDERNESS }, { type: "player.kill", playerId: "ann" });
  const { after, lifted } = await mend();
  expect([lifted, await ann()]).toEqual([["north"], { south: { coins: 2, dragon_scimitar: 1 } }]);
  expect(after).toEqual(await check());
  expect(after).toMatchObject({
    ok: true,
    differences: [{ ...ANN, worldId: "north", transferHop: 1, items }],
    duplicates: [
      {
        instanceId,
        places: [
          { worldId: "north", holder: "bob" },
          { worldId: "south", holder: "ann" },
        ],
      },
    ],
  });
});

test("a hop that finishes between the two reads is no finding, and one that doesn't is", async () => {
  const { worlds, north, south, check } = start();
  const transfer = north.leave("ann", "south");
  expect((await check()).findings).toMatchObject([{ kind: "none" }]);
  expect((await locate(worlds, "ann")).characters).toMatchObject([{ state: "between", fromWorld: "north" }]);

  const { hops } = north.reader;
  let reads = 0;
  const standing = (input) => {
    if (++reads === 2) south.ok(arrive(transfer));
    return hops.standing(input);
  };
  const reader = { hops: new Proxy(hops, { get: (_, name) => (name === "standing" ? standing : hops[name]) }) };
  const watched = [{ id: "north", worker: north.worker, reader }, ...worlds.slice(1)];
  expect([(await checkFleet(watched, QUICK)).ok, reads]).toEqual([true, 2]);
  expect((await locate(worlds, "ann")).characters).toMatchObject([{ state: "in", worldId: "south", hop: 1 }]);
});

test("nothing is mended while a world is down, or lifted while one is left out of the file", async () => {
  const { worlds, north, south, east, mend, ann } = start();
  const restore = north.backUp();
  north.hop("ann", south);
  restore();
  east.isDown = true;
  expect(await mend()).toMatchObject({ done: [], after: { ok: false, missing: [{ worldId: "east", kind: "down" }] } });
  expect(Object.keys(await ann())).toEqual(["north", "south"]);

  east.isDown = false;
  south.hop("ann", east);
  const { lifted, left } = await mendFleet(worlds.slice(0, 2), STAFF, QUICK);
  expect([lifted, left.join()]).toEqual([[], expect.stringContaining("east, which is not in the worlds file")]);
  expect((await mend()).lifted).toEqual(["north"]);
});

test("a transfer stays spent in a restored world that the character only passed through", async () => {
  const { north, south, east, mend } = start();
  const restore = south.backUp();
  const transfer = north.hop("ann", south);
  south.hop("ann", east);
  east.hop("ann", north);
  restore();
  expect(await mend()).toMatchObject({ before: { findings: [] }, lifted: ["south"] });
  expect(codeOf(south, arrive(transfer))).toBe("already_exists");
});

test("a stale copy is retired before a namesake's hop is finished, so its items don't pass to them", async () => {
  const { north, south, east, mend, ann } = start();
  north.ok({ type: "player.leave", playerId: "ann" });
  const restore = north.backUp();
  north.hop("ann", east);
  south.ok(...joinWith("ann", { shark: 1 }));
  south.hop("ann", north);
  restore();
  expect([(await mend()).after.ok, await ann()]).toEqual([true, { north: { shark: 1 }, east: { coins: 7 } }]);
});

test("a character whose hop both ends forget, one after the other, comes back as it was", async () => {
  const { north, south, mend, ann } = start();
  const restores = [north.backUp(), south.backUp()];
  const transfer = north.hop("ann", south);
  for (const restore of restores) {
    restore();
    expect((await mend()).after.ok).toBe(true);
  }
  expect([await ann(), codeOf(south, arrive(transfer))]).toEqual([{ north: { coins: 7 } }, "already_exists"]);
});

test.each(["south", "east"])("a tie is left to an admin, who can keep %s", async (keepWorld) => {
  const { worlds, north, south, east, mend, ann } = start();
  const restore = north.backUp();
  north.hop("ann", south);
  restore();
  await mendFleet([north, east], STAFF, QUICK);
  north.hop("ann", east);

  const { done, after } = await mend();
  expect([done, after.findings]).toMatchObject([[], [{ kind: "tie", mendable: false, choices: ["south", "east"] }]]);
  const settle = (changes) => settleTie(worlds, { ...ANN, hop: 1, keepWorld, ...changes }, STAFF);
  expect([(await settle({ hop: 2 })).ok, (await settle({ keepWorld: "north" })).ok]).toEqual([false, false]);
  expect(await settle()).toEqual({ ok: true });
  expect([(await mend()).after.ok, await ann()]).toEqual([true, { [keepWorld]: { coins: 7 } }]);
});

test("a call-back waits for its destination, and can't undo an arrival", async () => {
  const { worlds, north, south, mend, ann } = start();
  const call = async (hop, more = {}) =>
    (await callBack(worlds, { ...ANN, hop, fromWorld: "north", ...more }, STAFF)).outcome;
  const transfer = north.leave("ann", "south");
  south.isDown = true;
  expect([await call(1, { confirmNoSuchWorld: true }), await ann()]).toEqual(["waiting", {}]);
  [south.isDown, north.isDown] = [false, true];
  expect([await call(1), codeOf(south, arrive(transfer))]).toEqual(["waiting", "already_exists"]);
  north.isDown = false;
  await mend();
  expect([await ann(), await call(1)]).toEqual([{ north: { coins: 7 } }, "called_back"]);

  north.leave("ann", "atlantis");
  expect([await call(3), await call(3, { confirmNoSuchWorld: true })]).toEqual(["unknown_world", "called_back"]);
  north.hop("ann", south);
  expect([await call(5), await call(9), await ann()]).toEqual(["refused", "refused", { south: { coins: 7 } }]);
});

test("a delivery follows its player once, though the carrier is cut short and either end is restored", async () => {
  const { worlds, north, south, check, mend, ann } = start();
  north.hop("ann", south);
  north.ok(gift(10));
  const restores = [north.backUp(), south.backUp()];
  south.beforeCommand = () => Object.assign(south, { isDown: true, beforeCommand() {} });
  expect(await carryParcels(worlds, STAFF)).toMatchObject({ carried: 0, waiting: 1, missing: [{ worldId: "south" }] });
  south.isDown = false;
  expect(await carryParcels(worlds, STAFF)).toEqual({ carried: 1, waiting: 0, missing: [] });

  for (const [index, kind] of ["forgotten_by_source", "not_arrived"].entries()) {
    restores[index]();
    expect((await carryParcels(worlds, STAFF)).carried).toBe(0);
    expect((await check()).parcels).toMatchObject([{ kind, items: [{ itemId: "coins", quantity: 10 }] }]);
    expect([(await mend()).after.ok, await ann()]).toEqual([true, { south: { coins: 17 } }]);
  }
});

test("a forgotten parcel that its player has carried off is listed, and not given again", async () => {
  const { worlds, north, south, east, mend, ann } = start();
  north.hop("ann", south);
  const restore = south.backUp();
  north.ok(gift(10));
  await carryParcels(worlds, STAFF);
  south.hop("ann", east);
  restore();
  expect(await mend()).toMatchObject({
    before: { parcels: [{ kind: "forgotten_by_destination" }] },
    after: { ok: true },
  });
  expect(await ann()).toEqual({ east: { coins: 17 } });
});

test("a delivery that may have been collected on a forgotten visit is named", async () => {
  const { north, south, mend } = start();
  north.hop("ann", south);
  north.ok(gift(10));
  const restore = north.backUp();
  south.hop("ann", north);
  north.hop("ann", south);
  restore();
  expect((await mend()).left).toEqual([expect.stringContaining('"ann" of north may get 10 coins twice')]);
});

const [aWorld, aPlayer] = [fc.nat(2), fc.constantFrom("ann", "bob", "cat")];
const anAction = fc.oneof(
  { weight: 8, arbitrary: fc.record({ is: fc.constant("hop"), playerId: aPlayer, to: aWorld, arrives: fc.nat(3) }) },
  { weight: 2, arbitrary: fc.record({ is: fc.constant("callBack"), playerId: aPlayer }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant("backUp"), world: aWorld }) },
  { weight: 2, arbitrary: fc.record({ is: fc.constant("restore"), world: aWorld }) },
  { weight: 3, arbitrary: fc.record({ is: fc.constant("mend"), commands: fc.nat(6) }) },
);

test("after any hops, call-backs, restores and broken-off mends, a mend leaves each character whole in one world", async () => {
  const property = fc.asyncProperty(fc.array(anAction, { minLength: 20, maxLength: 40 }), async (actions) => {
    const worlds = ["north", "south", "east"].map((id) => new LocalWorld(id));
    const homes = { ann: 0, bob: 1, cat: 2 };
    for (const [playerId, home] of Object.entries(homes)) {
      worlds[home].ok(...joinWith(playerId, { coins: 7 }), { type: "player.leave", playerId });
    }
    const restores = worlds.map((world) => world.backUp());
    const transfers = [];
    const perform = {
      hop({ playerId, to, arrives }) {
        for (const from of worlds) {
          const [{ transfer }] = from.engine.send({ type: "player.transferOut", playerId, toWorld: worlds[to].id });
          if (transfer) transfers.push([worlds[to], transfer]);
          if (transfer && arrives) worlds[to].engine.send(arrive(transfer));
        }
      },
      async callBack({ playerId }) {
        const [{ home, hop, fromWorld }] = (await locate(worlds, playerId)).characters;
        if (fromWorld) await callBack(worlds, { playerId, home, hop, fromWorld }, STAFF);
      },
      backUp: ({ world }) => restores.splice(world, 1, worlds[world].backUp()),
      restore: ({ world }) => restores[world](),
      async mend({ commands }) {
        for (const world of worlds) world.beforeCommand = () => Object.assign(world, { isDown: commands-- <= 0 });
        await mendFleet(worlds, STAFF, QUICK);
        for (const world of worlds) Object.assign(world, { isDown: false, beforeCommand() {} });
      },
    };
    try {
      for (const action of actions) await perform[action.is](action);
      for (const { choices, ...finding } of (await mendFleet(worlds, STAFF, QUICK)).after.findings) {
        expect(await settleTie(worlds, { ...finding, keepWorld: choices[0] }, STAFF)).toEqual({ ok: true });
      }
      expect((await mendFleet(worlds, STAFF, QUICK)).after.ok).toBe(true);
      for (const playerId of Object.keys(homes)) {
        expect(Object.values(await copiesOf(worlds, playerId))).toEqual([{ coins: 7 }]);
      }
      // The game may still hold a transfer that every world has forgotten, which a later mend deals with.
      const known = (await Promise.all(worlds.map(({ reader }) => reader.hops.characters({})))).flatMap(
        ({ rows }) => rows,
      );
      for (const [world, transfer] of transfers) {
        const [{ ok, playerId, hop }] = world.engine.send(arrive(transfer));
        if (ok) expect(known.filter((row) => row.playerId === playerId && row.hop >= hop)).toEqual([]);
      }
      for (const { engine } of worlds) expect(verifyWorld(engine.db).problems).toEqual([]);
    } finally {
      for (const world of worlds) world.close();
    }
  });
  await fc.assert(property, {
    seed: 1,
    numRuns: 8,
    endOnFailure: true,
  });
});
