// Deaths, gravestones, stacks and holdings in format 2.
import {
  migrateFolder,
  openWorldReader,
  packCheckpoint,
  readDeath,
  readGravestone,
  readPile,
  readSavedHoldings,
  readStacks,
  readState,
  SAVE_TICKS,
  unpackState,
  verifyWorld,
} from "@sexton/db";
import { listPiles } from "@sexton/db/live";
import { groupBy, rollBetween, seedRandom } from "@sexton/sim";
import { TOWN, tinyCatalog } from "@sexton/sim/testing";
import { closingAfter, connect, DamagedBlock, dataFiles, rehearseWrite } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { editDeath } from "../../packages/db/src/world/records.fixture.ts";
import { joinWith, TestEngine } from "../harness/index.ts";
import { releasedFolder } from "./formats/stored.ts";

const withFile = (dataDir, use) => closingAfter(connect(dataFiles(dataDir).world), ({ $client }) => use($client));

function converted(dataDir, read) {
  migrateFolder(dataDir);
  return closingAfter(openWorldReader(dataDir), read);
}

test("converting keeps every list of every record as it was", () => {
  const dataDir = releasedFolder("1-inventories");
  const [deaths, gravestones, stacks, holdings] = withFile(dataDir, (file) =>
    ["deaths", "gravestones", "ground_stacks", "holdings"].map((table) => file.prepare(`select * from ${table}`).all()),
  );
  converted(dataDir, (db) => {
    for (const row of deaths) {
      const { carried, fates, lock, groundItemIds } = readDeath(db, row.death_id);
      const before = [row.carried, row.fates, row.lock, row.ground_item_ids].map((json) => JSON.parse(json));
      // Converting works out how each unit was restored, which format 1 doesn't say.
      const withoutNotes = fates.map(({ how: _how, restoredIn: _in, ...fate }) => fate);
      expect([carried, withoutNotes, lock, groundItemIds]).toEqual(before);
      expect(fates.filter(({ how }) => how)).toEqual(fates.filter(({ fate }) => fate === "restored"));
    }
    for (const row of gravestones) {
      const { items, playerId, position } = readGravestone(db, row.gravestone_id);
      expect([items, playerId, position.y]).toEqual([JSON.parse(row.items), row.player_id, row.y]);
    }
    for (const row of stacks) {
      const [{ lots, tileKey, position, data = null }] = readStacks(db, [`ground_${row.serial}`]);
      expect([lots, tileKey, position.x, data]).toEqual([
        JSON.parse(row.lots),
        row.tile_key,
        row.x,
        JSON.parse(row.data),
      ]);
    }
    for (const row of holdings) expect(readSavedHoldings(db, row.player_id).holdings).toEqual(JSON.parse(row.holdings));
  });
});

test.each([
  ["update deaths set fates = '[{' where serial = 3", /death_3 fails its checksum/],
  ["update deaths set fates = '7' where serial = 3", /death_3 fails its checksum/],
  ["update deaths set live = 1 where serial = 3", /death_3 is marked as live/],
  ["update gravestones set items = 'x' where gravestone_id = 'gravestone_1'", /gravestone_1 /],
  ["update ground_stacks set lots = '['", /ground_\d+ is damaged/],
  ["update holdings set holdings = 'x' where player_id = 'veteran'", /holdings of player "veteran"/],
])("damage in format 1 is carried over for verify to name: %s", (harm, named) => {
  const dataDir = releasedFolder("1-rich");
  withFile(dataDir, (file) => file.exec(harm));
  expect(converted(dataDir, verifyWorld).problems.join("\n")).toMatch(named);
});

function worldWithGravestone() {
  const engine = new TestEngine();
  engine.send(...joinWith("ann"), { type: "player.kill", playerId: "ann" });
  engine.advance(SAVE_TICKS + 6);
  return engine;
}

test.each([
  ["deaths", "contents", (db) => readDeath(db, "death_1")],
  ["gravestones", "items", (db) => readGravestone(db, "gravestone_1")],
  ["holdings", "contents", (db) => readSavedHoldings(db, "ann")],
])("no flipped byte in %s is read as another record", (table, column, read) => {
  const engine = worldWithGravestone();
  const { db } = engine;
  const stored = db.$client.prepare(`select ${column} from ${table}`).pluck().get();
  rehearseWrite(db, () => {
    for (const at of stored.keys()) {
      db.$client.prepare(`update ${table} set ${column} = ?`).run(stored.with(at, stored[at] ^ (1 << (at % 8))));
      expect(() => read(db)).toThrow(DamagedBlock);
    }
  });
  engine.close();
});

test("a field that the format has no place for, and the numbers of a restored backup, are kept", () => {
  const engine = worldWithGravestone();
  let expected: unknown;
  editDeath(engine.db, "death_1", (death) => {
    Object.assign(death.fates[0], { later: { id: 7 } });
    Object.assign(death.lock, { later: true });
    death.carried[0].value = 0.25;
    death.groundItemIds.push("ground_8900000000000000", "ground_3");
    expected = death;
  });
  expect(readDeath(engine.db, "death_1")).toEqual(expected);
  engine.close();
});

test("one reader finds each pile, and pages through them all, while stacks come and go", () => {
  const engine = new TestEngine({ catalog: tinyCatalog({ rules: { groundDespawnTicks: 4 } }) });
  const reader = openWorldReader(engine.dataDir);
  const random = seedRandom(7);
  // The second and third share a number in the reader's index.
  const spots = [
    { x: 0, z: 0 },
    { x: 4, z: 0, layer: "attic" },
    { x: 4, z: 0 },
    { x: -1, z: -1 },
    { x: -1, z: 9999 },
  ];
  const tileKeys = ["0_0", "4_0@attic", "4_0", "-1_-1", "-1_9999"];
  for (let tick = 0; tick < 30; tick++) {
    const position = { ...TOWN, ...spots[rollBetween(random, 0, spots.length - 1)] };
    engine.send({ type: "ground.spawn", itemId: tick % 2 ? "coins" : "bones", quantity: 2, position });
    const stacks = [...engine.world.groundStacks.values()];
    const piles = groupBy(stacks, ({ tileKey }) => tileKey);
    for (const tileKey of tileKeys) expect(readPile(reader, tileKey)).toEqual(piles.get(tileKey) ?? []);

    const listed = [];
    for (let cursor: string | null | undefined; cursor !== null; ) {
      const page = listPiles(reader, { cursor }, 1);
      listed.push(...page.rows.map(({ tileKey }) => tileKey));
      cursor = page.nextCursor;
    }
    expect(listed).toEqual([...new Set(stacks.reverse().map(({ tileKey }) => tileKey))]);
  }
  reader.$client.close();
  engine.close();
});

test("a checkpoint gives back a world that takes several lines", () => {
  const engine = worldWithGravestone();
  engine.send(...Array.from({ length: 120 }, (_, index) => joinWith(`player-${index}`, { coins: 1 })).flat());
  const state = readState(engine.db);
  expect(state.players).toHaveLength(121);
  expect(unpackState(packCheckpoint(state, { reason: "hourly", timeMs: 0, catalogId: 1 }).state)).toEqual(state);
  engine.close();
});
