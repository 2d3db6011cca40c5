import { DEFAULT_RULES } from "@sexton/sim";
import { expect, test } from "vitest";
import { errorsIn, load } from "./fixtures.ts";

test("rules.json overrides only what it names", () => {
  const overrides = { itemsKeptOnDeath: 0, respawnPosition: { x: 1, y: 2, z: 3 } };
  const { rules, warnings } = load({ "rules.json": { $schema: "s", _comment: "c", ...overrides } });
  expect(rules).toStrictEqual({ ...DEFAULT_RULES, ...overrides });
  expect(warnings).toEqual([]);
});

test.each([
  ["gravestoneTick", 'did you mean "gravestoneTicks"?'],
  ["GRAVESTONE_TICKS", 'did you mean "gravestoneTicks"?'],
  ["gravsetoneTicks", 'did you mean "gravestoneTicks"?'],
  ["graveMinutes", "isn't a rule"],
])("the rule %s isn't ignored in silence", (name, warning) => {
  const { rules, warnings } = load({ "rules.json": { [name]: 7 } });
  expect(rules).toEqual(DEFAULT_RULES);
  expect(warnings).toEqual([expect.stringContaining(warning)]);
});

test.each([
  [{ gravestoneTicks: 0 }, "gravestoneTicks: must be 1 or more, not 0"],
  [{ inventorySlots: 2 }, "itemsKeptOnDeath: must not be more than inventorySlots"],
  [{ respawnPosition: [0, 0, 0] }, "respawnPosition: must be an object, not a list"],
])("the rules %j are an error", (rules, error) => {
  expect(errorsIn({ "rules.json": rules })).toEqual([`rules.json:1: ${error}`]);
});

test.each(["rules.json.txt", "rule.json", "rules.jsonc"])("a file named %s isn't ignored in silence", (name) => {
  expect(load({ [name]: "" }).warnings).toEqual([`${name}: is ignored; should it be named rules.json?`]);
});

test.each(["rulse.json", "rulles.json", "Rules.jsom", "mob.json", "duel_arenas.json", "resourses.json"])(
  "%s is taken for a slip of the keyboard",
  (name) => expect(load({ [name]: "" }).warnings).toEqual([expect.stringContaining("should it be named")]),
);

test.each(["runes.json", "roles.json", "rulers.json", "jobs.json", "mods.json", "runes.json.txt"])(
  "%s is one of the game's other files",
  (name) => expect(load({ [name]: "" }).warnings).toEqual([]),
);

test("containers are read with their defaults, and as people type them", () => {
  const containers = { _comment: "c", bank: { slots: "800", stackAll: true }, bag: { slots: 28, onDeath: " Drop " } };
  expect(load({ "rules.json": { containers } }).rules.containers).toEqual({
    bank: { slots: 800, stackAll: true, onDeath: "keep" },
    bag: { slots: 28, stackAll: false, onDeath: "drop" },
  });
});

test.each([
  [{ bank: { slots: 2001 } }, "containers.bank.slots: must be at most 2000, not 2001"],
  [{ delivery: { slots: 1 } }, 'containers.delivery: "delivery" is the name of a place that every player has'],
  [{ bag: { slots: 1, onDeath: "lose" } }, 'containers.bag.onDeath: must be "keep" or "drop", not "lose"'],
  [
    { bag: { slots: 1, stackAll: true, onDeath: "drop" } },
    "containers.bag: can't both stack everything and drop on death",
  ],
])("the containers %j are an error", (containers, error) => {
  expect(errorsIn({ "rules.json": { containers } })).toEqual([`rules.json:1: ${error}`]);
});

test.each([
  { containers: ["bank"] },
  { containers: { bank: 800 } },
  { worldBounds: { minX: 0 } },
  { bindUntradeables: "pvp" },
])("a game's own %j is ignored with a warning", (own) => {
  const { rules, warnings } = load({ "rules.json": own });
  expect([rules, warnings]).toEqual([DEFAULT_RULES, [expect.stringContaining("is ignored")]]);
});

test("worldBounds decides where the respawn may be, and which areas get a warning", () => {
  const respawnPosition = { x: 12_000, y: 0, z: 0, layer: "attic" };
  const areas = { far: { safeZone: true, layer: "attic", bounds: { minX: 0, maxX: 13_000, minZ: -5, maxZ: 5 } } };
  const within = (worldBounds: number) =>
    load({ "rules.json": { worldBounds, respawnPosition }, "world-areas.json": areas });
  expect(within(13_000)).toMatchObject({ rules: { respawnPosition }, warnings: [] });
  expect(within(12_500).warnings).toEqual([expect.stringContaining("far: reaches 13000 from the origin")]);
});
