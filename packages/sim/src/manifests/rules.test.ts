import { expect, test } from "vitest";
import { DEFAULT_RULES } from "../catalog/rules.ts";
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
