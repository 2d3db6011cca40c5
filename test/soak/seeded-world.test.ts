import { readdirSync, readFileSync } from "node:fs";
import { COMMAND_TYPES, REFUSAL_CODES } from "@sexton/protocol";
import { expect, test } from "vitest";
import { Tally } from "./auditor/tally.ts";
import { playSeededWorld } from "./seeded-world.ts";

const FAULTS = [
  "failed commits",
  "failed saves",
  "retry jobs",
  "crashes before the commit",
  "crashes between the phases",
  "crashes between ticks",
  "manifest changes",
  "clock jumps",
  "fences",
  "reclaims of minted units",
  "reloads",
  "reloads' containers gone with items in them",
  "reloads' containers shrunk below their items",
];

/** Each must be accepted often enough to meet the others. */
const OFTEN = 10;
const FEATURES = [
  ...Object.entries({
    "item.grant": ["container", "data"],
    "item.exchange": ["moves.fromContainer", "moves.fromSlot", "moves.toContainer", "moves.data"],
    "item.consume": ["container", "slot"],
    "item.drop": ["container", "slot", "position.layer"],
    "item.equip": ["slot"],
    "item.arrange": ["container"],
    "item.update": ["data"],
    "ground.spawn": ["data", "position.layer"],
    "gravestone.loot": ["equip", "result.items.instanceId"],
    "player.kill": ["itemsKept", "position.layer"],
    "player.import": ["inventory.slot", "equipment.weapon.data", "containers.bank.data"],
    "staff.testDeath": ["itemsKept", "loadout.container", "loadout.data"],
    "staff.restore": [
      "items.instanceId",
      "result.moved.instanceId",
      "result.recreated.instanceId",
      "result.minted.instanceId",
      "result.takers.items",
      "maxFromTakers",
    ],
    "staff.reclaim": ["result.items.instanceId", "restoreId", "items.instanceId"],
    "staff.confiscate": ["toPlayerId", "items.instanceId"],
  }).flatMap(([type, fields]) => fields.map((field) => `ok ${type} with ${field}`)),
  "ok player.rename",
  "ok staff.erasePlayer",
  "ok ground.remove",
  "ok resource.remove",
  "bound units on the ground",
  "containers that a mirror followed",
];

test("random play through every command, field, refusal and fault duplicates and loses nothing", async () => {
  const seen = new Tally();
  const once = [
    ...FAULTS,
    ...COMMAND_TYPES.map((type) => `ok ${type}`),
    // It takes 8 MiB of holdings, which no seeded world has room for.
    ...REFUSAL_CODES.filter((code) => code !== "too_large").map((code) => `refused ${code}`),
  ];
  const unseen = () => [
    ...once.filter((name) => seen.get(name) === 0),
    ...FEATURES.filter((name) => seen.get(name) < OFTEN),
  ];
  for (let seed = 1; seed <= 8 || (seed <= 40 && unseen().length > 0); seed++) await playSeededWorld(seed, seen);
  expect(unseen()).toEqual([]);
});

test("the auditor shares no code with the product", () => {
  const folder = new URL("auditor/", import.meta.url);
  const imports = readdirSync(folder).flatMap((file) =>
    [...readFileSync(new URL(file, folder), "utf8").matchAll(/ from "([^"]+)";/g)].map(([, from]) => from),
  );
  expect(new Set(imports.filter((from) => !from.startsWith("./")))).toEqual(new Set(["better-sqlite3", "node:zlib"]));
});
