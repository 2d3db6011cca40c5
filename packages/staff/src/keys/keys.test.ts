import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { importStaff } from "../import/index.ts";
import { createStaffDb } from "../open.ts";
import { staffAudit } from "../schema.ts";
import { addKey, authenticateKey, confirmKey, hashKey, listKeys, reconcileKeys, revokeKey } from "./index.ts";
import { markKeysRestored } from "./keys.ts";

const by = { actor: "Ada" };
const tool = (name, more = {}) => ({ name, scopes: ["players:read"], ...more });

function openFile() {
  const dir = mkdtempSync(join(tmpdir(), "sexton-keys-"));
  const db = createStaffDb(dir);
  onTestFinished(() => {
    db.$client.close();
    rmSync(dir, { recursive: true });
  });
  const writes = () => db.$client.prepare("select total_changes()").pluck().get();
  return { dir, db, writes };
}

test("only a tool's key that has not ended is let in, and the file never holds it", () => {
  const { db } = openFile();
  const [good, revoked] = [addKey(db, tool("good"), by), addKey(db, tool("revoked"), by)];
  revokeKey(db, revoked.key.id, by);
  const expired = addKey(db, tool("expired", { expiresAtMs: 1 }), by);
  const game = addKey(db, { name: "game", scopes: ["game"] }, by);
  expect(authenticateKey(db, good.secret)).toMatchObject({ ok: true, actor: "good (key)" });
  const refused = [revoked.secret, expired.secret, game.secret, good.key.hash, ""];
  expect(refused.map((secret) => authenticateKey(db, secret).problem)).toEqual([
    "revoked",
    "expired",
    "for_workers",
    "unknown",
    "unknown",
  ]);
  expect(db.$client.serialize().includes(good.secret)).toBe(false);
});

test("a use is written once a minute, and a refusal is audited once an hour", () => {
  const { db, writes } = openFile();
  const { key, secret } = addKey(db, tool("desk"), by);
  const before = writes();
  for (let second = 0; second <= 60; second++) authenticateKey(db, secret, second * 1000);
  expect([writes() - before, listKeys(db)[0].lastUsedMs]).toEqual([2, 60_000]);

  revokeKey(db, key.id, by);
  for (let minute = 0; minute <= 60; minute++) authenticateKey(db, secret, minute * 60_000);
  expect(
    db
      .select()
      .from(staffAudit)
      .all()
      .map(({ action, actor }) => `${action} ${actor}`),
  ).toEqual(["key.add Ada", "key.revoke Ada", "key.refuse desk (key)", "key.refuse desk (key)"]);
});

test("a restored key waits to be confirmed, and a revoked one can't be", () => {
  const { db } = openFile();
  const { key, secret } = addKey(db, tool("desk"), by);
  markKeysRestored(db);
  expect(authenticateKey(db, secret)).toMatchObject({ problem: "restored" });
  expect(() => addKey(db, tool("DESK"), by)).toThrow("already named");
  confirmKey(db, key.id, by);
  expect(authenticateKey(db, secret).ok).toBe(true);
  revokeKey(db, key.id, by);
  expect(() => confirmKey(db, key.id, by)).toThrow("can't be undone");
  expect(addKey(db, tool("desk"), by).key.id).not.toBe(key.id);
});

test("a world that agrees causes no write, and none can change a tool's key", () => {
  const { db, writes } = openFile();
  const desk = addKey(db, tool("desk", { worlds: ["birch"] }), by);
  const copy = { ...desk.key, scopes: ["game"], lastUsedMs: Date.now() };
  const found = [
    { ...copy, revokedAtMs: 1, revokedBy: "Mal" },
    { ...copy, id: undefined, name: "game", hash: hashKey("another") },
  ];
  expect(reconcileKeys(db, "alder", found)).toEqual([]);
  const before = writes();
  reconcileKeys(db, "alder", found);
  expect(writes()).toBe(before);
  expect(listKeys(db)).toMatchObject([{ name: "game", worlds: ["alder"] }, desk.key]);
});

test("an imported key reaches its old world alone, under a name of its own, and a later revoke follows it", () => {
  const [from, into] = [openFile(), openFile()];
  const { key, secret } = addKey(from.db, tool("desk"), by);
  addKey(into.db, tool("desk"), by);
  const merge = () => importStaff(from.dir, into.dir, { ...by, worldId: "alder" }).keys;
  expect([merge(), merge()]).toEqual([["desk.alder"], []]);
  expect(authenticateKey(into.db, secret)).toMatchObject({ actor: "desk.alder (key)", key: { worlds: ["alder"] } });
  revokeKey(from.db, key.id, by);
  merge();
  expect(authenticateKey(into.db, secret)).toMatchObject({ problem: "revoked" });
});
