import { readdirSync, readFileSync } from "node:fs";
import { COMMAND_TYPES, REFUSAL_CODES } from "@sexton/sim";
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
];

test("random play through every command, refusal and fault duplicates and loses nothing", () => {
  const seen = new Tally();
  const unseen = () =>
    [...FAULTS, ...COMMAND_TYPES.map((type) => `ok ${type}`), ...REFUSAL_CODES.map((code) => `refused ${code}`)].filter(
      (name) => seen.get(name) === 0,
    );
  for (let seed = 1; seed <= 8 || (seed <= 40 && unseen().length > 0); seed++) playSeededWorld(seed, seen);
  expect(unseen()).toEqual([]);
});

test("the auditor shares no code with the product", () => {
  const folder = new URL("auditor/", import.meta.url);
  const imports = readdirSync(folder).flatMap((file) =>
    [...readFileSync(new URL(file, folder), "utf8").matchAll(/ from "([^"]+)";/g)].map(([, from]) => from),
  );
  expect(imports.filter((from) => !from.startsWith("./"))).toEqual(["better-sqlite3"]);
});
