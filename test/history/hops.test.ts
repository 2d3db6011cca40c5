// What a world's file keeps of hops, through pruning, crashes, reloads and restores.
import { join } from "node:path";
import { playerAtTick, pruneStep, readCatalog, readPlayer, replayWorld, verifyWorld } from "@sexton/db";
import { createReader, WorldFile, writePlayerExport } from "@sexton/reader";
import { sealTransfer } from "@sexton/sim";
import { grant, item, itemsOf, tally, tinyCatalog, WITH_CONTAINERS } from "@sexton/sim/testing";
import { expect, onTestFinished, test } from "vitest";
import { joinWith, PRUNE_ALL, STAFF, scratchDir, sexton, TestEngine } from "../harness/index.ts";
import { releasedFolder } from "./formats/stored.ts";

function readerOf(dataDir) {
  const file = new WorldFile(dataDir);
  onTestFinished(() => file.close());
  return createReader(file);
}

class Hopping {
  constructor(worldId, { dataDir, catalog = tinyCatalog(WITH_CONTAINERS) } = {}) {
    this.options = { worldId, catalog };
    this.engine = new TestEngine({ ...this.options, dataDir });
    this.reader = readerOf(this.engine.dataDir);
    onTestFinished(() => this.engine.close());
  }

  ok(...commands) {
    const results = this.engine.send(...commands);
    expect(results.filter(({ ok }) => !ok)).toEqual([]);
    return results.at(-1);
  }

  code = (command) => this.engine.send(command)[0].code;
  leave = (playerId, toWorld) => this.ok({ type: "player.leave", playerId }, out(playerId, toWorld)).transfer;
  owned = async (playerId) => tally(await this.reader.restores.holdings({ playerId }));

  crash() {
    this.engine = this.engine.crash(this.options);
  }

  /** Gives a function that makes a world of this moment. */
  async backUp() {
    const file = join(scratchDir(), "backup");
    expect(await sexton(["backup", file, "--data", this.engine.dataDir])).toMatchObject({ status: 0 });
    return async () => {
      const dataDir = scratchDir();
      expect(await sexton(["backup", "restore", file, "--data", dataDir])).toMatchObject({ status: 0 });
      return new Hopping(this.options.worldId, { dataDir });
    };
  }

  expectSound() {
    expect(verifyWorld(this.engine.db).problems).toEqual([]);
    expect(replayWorld(this.engine.db)).toEqual({ replayed: expect.any(Array), skipped: [] });
  }
}

const out = (playerId, toWorld) => ({ type: "player.transferOut", playerId, toWorld });
const arrive = (transfer) => ({ type: "player.transferIn", transfer });
const staff = (type, fields) => ({ type: `staff.${type}`, ...fields, ...STAFF });
const ann = { playerId: "ann", home: "north" };
const owe = (coins) => staff("compensate", { playerId: "ann", items: itemsOf({ coins }) });

test("transfers and parcels stay kept and spent when the whole log and ledger have been pruned", async () => {
  const [north, south] = [new Hopping("north"), new Hopping("south")];
  north.ok(...joinWith("ann", { shark: 2 }), grant("ann", "bones", 50, { container: "bank" }));
  const transfer = north.leave("ann", "south");
  north.ok(owe(9));
  expect((await north.reader.hops.waiting({})).rows).toMatchObject([
    { ...ann, where: "south", items: [{ quantity: 9 }] },
  ]);
  const send = staff("sendParcel", { parcelId: "p1", playerId: "ann", toWorld: "south" });
  const { parcel } = north.ok(send);
  south.ok(arrive(transfer), staff("receiveParcel", { parcel }));

  for (const world of [north, south]) {
    world.crash();
    world.expectSound();
    world.engine.advance(1);
    while (pruneStep(world.engine.db, PRUNE_ALL));
    expect(await world.reader.hops.transfer({ ...ann, hop: 1 })).toMatchObject({ transfer });
    expect(await world.reader.hops.parcel({ parcelId: "p1" })).toMatchObject({ parcel, hop: 1 });
  }
  expect([north.ok(out("ann", "south")).transfer, north.ok(send).parcel]).toEqual([transfer, parcel]);
  expect(south.code(arrive(transfer))).toBe("already_exists");
  south.ok(staff("receiveParcel", { parcel }));
  expect([await north.owned("ann"), await south.owned("ann")]).toEqual([{}, { shark: 2, bones: 50, coins: 9 }]);
  expect((await north.reader.hops.waiting({})).rows).toEqual([]);
  for (const world of [north, south]) world.expectSound();
});

test("an unknown item outlasts a reload that was prepared before it came, one in its own tick, and a bug", () => {
  const lacking = () => tinyCatalog({ items: { shark: null, bones: null, coins: null } });
  const [north, south] = [new Hopping("north"), new Hopping("south", { catalog: lacking() })];
  const [first, second, third] = ["shark", "bones", "coins"].map((itemId) => {
    north.ok(...joinWith(itemId, { [itemId]: 1 }));
    return arrive(north.leave(itemId, "south"));
  });
  south.ok(first);
  south.engine.reloadNext({ action: "staff.reloadManifests", success: true }, lacking());
  south.ok(second);
  south.engine.faults.arm({ fault: "broken_command" });
  expect(south.code(third)).toBe("internal_error");
  south.ok(third);
  south.crash();

  const foreign = readCatalog(south.engine.db).items.filter(({ retired }) => retired);
  expect(foreign.map(({ id }) => id)).toEqual(["shark", "bones", "coins"]);
  expect(playerAtTick(south.engine.db, "coins", 1)).toBeUndefined();
  south.expectSound();
});

test("an erasure takes the name out of the transfers at both ends, and out of the export", async () => {
  const [north, south] = [new Hopping("north"), new Hopping("south")];
  north.ok({ type: "player.join", playerId: "ann", name: "Annabel" });
  const transfer = north.leave("ann", "south");
  south.ok(staff("finishHop", { transfer, expectedHop: 0 }));
  const head = transfer.split(".")[1];
  expect(Buffer.from(head, "base64url").toString()).toContain("Annabel");

  for (const world of [north, south]) {
    world.ok(staff("erasePlayer", { playerId: "ann" }));
    const kept = await world.reader.hops.transfer({ ...ann, hop: 1 });
    expect(Buffer.from(kept.transfer.split(".")[1], "base64url").toString()).not.toContain("Annabel");
    let text = "";
    const exported = await world.reader.personal.exportHead({ playerId: "ann" });
    for await (const piece of writePlayerExport(world.reader, exported, {})) text += piece;
    expect(JSON.parse(text).hops).toMatchObject([{ hop: 1, digest: kept.digest }]);
    expect(text).not.toMatch(new RegExp(`Annabel|${head}`));
    world.expectSound();
  }
});

test("a namesake that has hopped ends where it was merged, and the player stands for the newcomer", async () => {
  const [north, south, east] = ["north", "south", "east"].map((worldId) => new Hopping(worldId));
  for (const world of [east, north]) {
    world.ok(...joinWith("ann", { coins: 5 }));
    south.ok(arrive(world.leave("ann", "south")));
  }
  const { rows, nextCursor } = await south.reader.hops.characters({ limit: 1 });
  expect([...rows, ...(await south.reader.hops.characters({ cursor: nextCursor })).rows]).toMatchObject([
    { home: "east", status: "merged", isPlayer: false },
    { home: "north", status: "here", isPlayer: true },
  ]);
  expect(readPlayer(south.engine.db, "ann").travel).toEqual({ home: "north", hop: 1, awayTo: null });
  expect(await south.owned("ann")).toEqual({ coins: 10 });
  south.expectSound();
});

test("a restored world is fenced until that very restore is answered, and can be mended meanwhile", async () => {
  const [lost, south] = [new Hopping("north"), new Hopping("south")];
  lost.ok(...joinWith("ann", { coins: 7 }), ...joinWith("bob", {}), grant("bob", "shark", 1, { data: { n: 1 } }));
  const { deathId } = lost.ok({ type: "player.kill", playerId: "ann", itemsKept: 0 });
  const restore = await lost.backUp();
  // The trade that the restore will undo.
  lost.ok({ type: "player.respawn", playerId: "ann" });
  lost.ok({
    type: "item.exchange",
    reason: "trade",
    moves: [{ from: "bob", to: "ann", itemId: "shark", quantity: 1 }],
  });
  south.ok(arrive(lost.leave("ann", "south")), ...joinWith("cat", {}));
  const [annBack, catOver] = [south.leave("ann", "north"), south.leave("cat", "north")];

  const north = await restore();
  north.crash();
  const { fence } = await north.reader.hops.state();
  const cat = { playerId: "cat", home: "south" };
  for (const command of [
    out("bob", "south"),
    arrive(catOver),
    staff("voidHop", { ...cat, hop: 1, fromWorld: "south" }),
    staff("sendParcel", { parcelId: "p1", playerId: "ann", toWorld: "south" }),
  ])
    expect(north.code(command), command.type).toBe("world_restored");
  expect(await north.reader.hops.standing({ playerIds: ["ann", "cat"] })).toMatchObject([
    { characters: [], player: { home: "north", hop: 0, online: true, dead: true, awayTo: null } },
    { characters: [], player: null },
  ]);

  north.ok(staff("retireCopy", { ...ann, expectedHop: 0, hop: 1, toWorld: "south" }));
  north.ok(staff("finishHop", { transfer: annBack, expectedHop: 1 }), { type: "player.join", playerId: "ann" });
  const later = north.ok({ type: "player.kill", playerId: "ann", zoneType: "DUEL_ARENA" }).deathId;
  expect((await north.reader.hops.retired({})).rows).toMatchObject([
    { ...ann, copyHop: 0, held: itemsOf({ coins: 7 }) },
  ]);
  expect(await north.reader.hops.retiredDeaths({ deathIds: [deathId, later] })).toEqual([deathId]);

  const { rows: units } = await north.reader.hops.instances({});
  expect(units.map(({ accountId }) => accountId)).toEqual(["ann", "bob"]);
  expect(await north.reader.hops.holders({ instanceIds: [units[0].instanceId] })).toEqual(
    expect.arrayContaining(units),
  );

  const restoredAgain = await (await north.backUp())();
  const lift = staff("liftFence", { restoreId: fence.restoreId });
  expect(restoredAgain.code(lift)).toBe("preview_changed");
  expect((await restoredAgain.reader.hops.state()).fence).toMatchObject({ knownUntilMs: fence.knownUntilMs });
  north.ok(lift, lift, arrive(catOver));
  north.crash();
  expect((await north.reader.hops.state()).fence).toBeNull();
  north.expectSound();
});

test("a reader of a file from before hops finds none, and finds them once a worker has migrated it", async () => {
  const dataDir = releasedFolder("2");
  const { hops } = readerOf(dataDir);
  const { worldId, fence } = await hops.state();
  expect([fence, (await hops.characters({})).rows]).toEqual([null, []]);
  expect(await hops.standing({ playerIds: ["lost"] })).toMatchObject([{ player: { home: worldId, hop: 0 } }]);
  new Hopping(worldId, { dataDir }).leave("lost", "south");
  expect((await hops.characters({})).rows).toMatchObject([{ playerId: "lost", status: "away" }]);
});

test.each(["SAFE_AREA", "WILDERNESS"])(
  "a player who has one unit's id twice after a restore can die in the %s, be restored, hop, and lose one",
  async (zoneType) => {
    const [north, south] = [new Hopping("north"), new Hopping("south")];
    const unit = { itemId: "shark", quantity: 1, instanceId: "twice" };
    const entries = [0, 1].map((slot) => ({ ...unit, stacked: false, slot, data: { slot } }));
    const cargo = JSON.stringify({ places: [["inventory", entries]], definitions: [item("shark", 1)] });
    north.ok(arrive(sealTransfer({ ...ann, hop: 2, fromWorld: "south", toWorld: "north", name: "Ann", cargo })));
    north.ok({ type: "player.join", playerId: "ann" });
    const { deathId } = north.ok({ type: "player.kill", playerId: "ann", zoneType, itemsKept: 0 });
    north.ok({ type: "player.respawn", playerId: "ann" }, { type: "player.leave", playerId: "ann" });
    north.ok(staff("restore", { deathId }));
    north.crash();
    south.ok(arrive(north.leave("ann", "south")));
    south.expectSound();
    south.ok(staff("confiscate", { playerId: "ann", items: [unit] }));
    expect(await south.owned("ann")).toEqual({ shark: 1 });
    for (const world of [north, south]) world.expectSound();
  },
);
