// Verify and backup beside a busy world. Ticks run inside their reports of progress, so no test depends on timing.
import { statSync } from "node:fs";
import { join } from "node:path";
import { openWorldReader, readingAtLength, readMeta, restoreBackup, verifyWorld, writeBackup } from "@sexton/db";
import { closingAfter, dataFiles, drainWal, readTogether } from "@sexton/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { joinWith, scratchDir, TestEngine } from "../harness/index.ts";

/** What `busyWorld` writes in well under half of either test. */
const LONGEST_WAL_BYTES = 8e6;

function busyWorld() {
  const engine = new TestEngine();
  onTestFinished(() => engine.close());
  const sqlite = engine.db.$client;
  engine.play(joinWith("ann", {}));
  // Stands for a long history, and for the pages that the ticks of many players write.
  sqlite.exec(`create table bulk (filler blob); insert into bulk values (zeroblob(30000000)), (null);
    pragma wal_checkpoint(truncate)`);
  const wal = { longest: 0, ticks: 0 };
  const tick = () => {
    sqlite.exec("update bulk set filler = randomblob(700000) where rowid = 2");
    engine.play([{ type: "item.grant", id: crypto.randomUUID(), playerId: "ann", itemId: "coins", quantity: 1 }]);
    if (++wal.ticks % 4 === 0) drainWal(engine.db);
    wal.longest = Math.max(wal.longest, statSync(`${dataFiles(engine.dataDir).world}-wal`).size);
  };
  tick();
  return { dataDir: engine.dataDir, tick, wal };
}

test("the WAL stays short during a backup, which restores to a world that verifies", () => {
  const { dataDir, tick, wal } = busyWorld();
  const [file, restored] = [join(scratchDir(), "backup"), scratchDir()];
  const head = writeBackup(dataDir, file, tick);
  expect(wal.ticks).toBeGreaterThan(28);
  expect(wal.longest).toBeLessThan(LONGEST_WAL_BYTES);
  expect(head.tick).toBeGreaterThan(28);
  restoreBackup(file, restored);
  expect(closingAfter(openWorldReader(restored), verifyWorld)).toMatchObject({ tick: head.tick, problems: [] });
});

test("the WAL stays short during a verify, however long one of its reads is", () => {
  const { dataDir, tick, wal } = busyWorld();
  const verifySlowly = (db) =>
    readTogether(db, () => {
      readMeta(db);
      for (let ticks = 0; ticks < 20; ticks++) tick();
      return verifyWorld(db).problems;
    });
  const options = { onProgress: tick, onWarning: (warning) => expect.unreachable(warning) };
  expect(closingAfter(openWorldReader(dataDir), (db) => readingAtLength(db, options, verifySlowly))).toEqual([]);
  expect(wal.longest).toBeLessThan(LONGEST_WAL_BYTES);

  // The same read of the world itself shows that the measure can tell.
  closingAfter(openWorldReader(dataDir), verifySlowly);
  expect(wal.longest).toBeGreaterThan(LONGEST_WAL_BYTES);
});
