// The migration of deaths whose minted copies the first release reclaimed.

import { isDeepStrictEqual } from "node:util";
import { migrateFolder, openWorldReader, readDeath, verifyWorld } from "@sexton/db";
import { closingAfter, connect, dataFiles } from "@sexton/sqlite";
import { expect, test } from "vitest";
import { STAFF, TestEngine } from "../harness/index.ts";
import { releasedAnswers, releasedFolder } from "./formats/stored.ts";

const { deaths } = releasedAnswers("1-rich");
const withFile = (dataDir, use) => closingAfter(connect(dataFiles(dataDir).world), use);
/** Of format 1. */
const storedFates = (db) =>
  new Map(db.$client.prepare("select death_id, fates from deaths order by serial").raw().all());
const oneShark = { type: "staff.restore", items: [{ itemId: "shark", quantity: 1 }], ...STAFF } as const;

function problemsOnceMigrated(dataDir) {
  migrateFolder(dataDir);
  return closingAfter(openWorldReader(dataDir), verifyWorld).problems;
}

test("a plain restore can't remake a copy that the first release reclaimed, or that it minted and this one reclaims", () => {
  const engine = new TestEngine({ dataDir: releasedFolder("1-rich") });
  expect(engine.send({ type: "staff.reclaim", deathId: deaths.minted, ...STAFF })).toMatchObject([{ ok: true }]);
  for (const playerId of ["minted", "reclaimed", "restored-again"])
    expect(engine.send({ ...oneShark, deathId: deaths[playerId] })).toMatchObject([{ code: "nothing_to_restore" }]);
  expect(verifyWorld(engine.db).problems).toEqual([]);
  engine.close();
});

test("only deaths that had something restored are rewritten, and they say how it was", () => {
  const dataDir = releasedFolder("1-rich");
  const before = withFile(dataDir, storedFates);
  migrateFolder(dataDir);
  closingAfter(openWorldReader(dataDir), (db) => {
    for (const [deathId, stored] of before) {
      const { fates } = readDeath(db, deathId);
      expect(isDeepStrictEqual(fates, JSON.parse(stored))).toBe(!/"restored"|"reclaimed"/.test(stored));
      expect(fates.filter(({ fate, how }) => (fate === "restored") !== (how !== undefined))).toEqual([]);
    }
    expect(readDeath(db, deaths.minted).fates).toContainEqual(expect.objectContaining({ how: "minted" }));
  });
});

test("a death whose ledger is damaged is left as it was, for verify to name", () => {
  const dataDir = releasedFolder("1-rich");
  const before = withFile(dataDir, (db) => {
    db.$client.prepare("delete from ledger where death_id = ? and to_kind = 'ground'").run(deaths.reclaimed);
    return JSON.parse(storedFates(db).get(deaths.reclaimed));
  });
  expect(problemsOnceMigrated(dataDir)).toContain(
    `${deaths.reclaimed}: its fates don't follow from its ledger entries`,
  );
  expect(withFile(dataDir, (db) => readDeath(db, deaths.reclaimed).fates)).toEqual(before);
});

test("the refold doesn't hide a changed fate of a minted death from verify", () => {
  const dataDir = releasedFolder("1-rich");
  withFile(dataDir, (db) =>
    db.$client.exec("update deaths set fates = replace(fates, 'restored', 'destroyed') where player_id = 'minted'"),
  );
  expect(problemsOnceMigrated(dataDir)).toEqual([`${deaths.minted}: its fates don't follow from its ledger entries`]);
});
