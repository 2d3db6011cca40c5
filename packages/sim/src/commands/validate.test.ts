import { COMMAND_TYPES, commandSchema, refusalSchema, successSchemas } from "@sexton/protocol";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sealParcel, sealTransfer } from "../hops/seal.ts";
import { STAFF, TestWorld, TOWN } from "../testing/index.ts";
import { validateCommand } from "./validate.ts";

const grant = { type: "item.grant", playerId: "ann", itemId: "coins", quantity: 1 };
const compensate = (items) => ({ type: "staff.compensate", playerId: "ann", items, ...STAFF });
const importing = (containers) => ({ type: "player.import", playerId: "ann", containers });
const coin = { itemId: "coins", quantity: 1 };
const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`);

test.each([
  ["data nested 33 deep", { ...grant, data: nested(33) }, /^data: must be nested at most 32 deep[^;]*$/],
  ["data nested too deep to print", { ...grant, data: nested(100_000) }, /^data: must be nested[^;]*$/],
  ["data that JSON would store as null", { ...grant, data: JSON.parse('{"a":[1e999]}') }, /^data: .*finite/],
  ["a megabyte of data", { ...grant, data: { a: "x".repeat(2 ** 20) } }, /^data: must be at most 1024 bytes[^;]*$/],
  ["a container of 100,000 entries", importing({ bank: Array(100_000).fill(coin) }), /^containers\.bank: .*2000/],
  ["a container of bad entries", importing({ bank: Array(2000).fill(7) }), /^containers\.bank\.0: [^;]*$/],
  ["33 containers", importing({ ...Array(33).fill([]) }), /^containers: there may be at most 32$/],
  ["a container named __proto__", importing({ ["__proto__"]: [coin] }), /^containers: .*__proto__/],
  ["a container with an endless name", importing({ ["x".repeat(9000)]: [] }), /^containers\.x{40}: \w/],
  ["an unknown type", { type: "dance" }, /^type: /],
  ["an unknown field", { ...grant, colour: "red" }, /colour/],
  ["an own __proto__ field", JSON.parse('{"type":"world.disconnectAll","__proto__":{}}'), /__proto__/],
  ["a missing field", { type: "player.leave" }, /^playerId: /],
  ["an empty id", { ...grant, playerId: "" }, /^playerId: /],
  ["an id of 129 characters", { ...grant, id: "x".repeat(129) }, /^id: /],
  ["an id that can't be stored as UTF-8", { ...grant, playerId: "\ud83d" }, /^playerId: /],
  ["a quantity of 0", { ...grant, quantity: 0 }, /^quantity: /],
  ["a fractional quantity", { ...grant, quantity: 1.5 }, /^quantity: /],
  ["a quantity past 2,147,483,647", { ...grant, quantity: 2 ** 31 }, /^quantity: /],
  ["a quantity in quotes", { ...grant, quantity: "1" }, /^quantity: /],
  [
    "a coordinate that isn't finite",
    { type: "player.move", playerId: "ann", position: { ...TOWN, z: JSON.parse("1e999") } },
    /^position\.z: /,
  ],
  ["a blank reason from staff", { type: "staff.forceRespawn", playerId: "ann", actor: "bo", reason: " " }, /^reason: /],
  ["a list of 1,001 entries", compensate(Array(1001).fill({ itemId: "coins", quantity: 1 })), /^items: .*1000/],
  [
    "many bad entries, reported by the first alone,",
    compensate(Array(1000).fill({})),
    /^items\.0\.itemId: [^;]*; items\.0\.quantity: [^;]*$/,
  ],
])("a command with %s is refused with a message that names the field", (_flaw, raw, message) => {
  expect(validateCommand(raw, "staff").refusal).toEqual({
    ok: false,
    code: "invalid_command",
    message: expect.stringMatching(message),
  });
});

test("a command at its limits is admitted", () => {
  const command = { ...grant, id: "x".repeat(128), quantity: 2 ** 31 - 1 };
  expect(validateCommand(command, "game")).toEqual(command);
});

test("a staff command is forbidden to the game's token", () => {
  expect(validateCommand(compensate([{ itemId: "coins", quantity: 1 }]), "game").refusal.code).toBe("forbidden");
});

describe("fuzzing", () => {
  const id = fc.constantFrom(
    "player-1",
    "player-2",
    "death_1",
    "gravestone_1",
    "ground_1",
    "goblin",
    "copper_rock",
    "__proto__",
    "\0",
  );
  const itemId = fc.constantFrom("coins", "shark", "arrows", "great_axe", "constructor");
  const count = fc.constantFrom(1, 2, 128, 2 ** 31 - 1);
  const coordinate = fc.double({ noNaN: true, noDefaultInfinity: true });
  const text = fc.string({ unit: "binary", minLength: 1 });
  const items = fc.array(fc.record({ itemId, quantity: count }), { minLength: 1, maxLength: 3 });
  const route = { playerId: id, home: fc.constant("east"), hop: count, fromWorld: fc.constant("east") };
  const toMain = { ...route, toWorld: fc.constant("main"), cargo: fc.constant('{"places":[],"definitions":[]}') };
  const plausible = {
    transfer: fc.record({ ...toMain, name: fc.string() }).map(sealTransfer),
    parcel: fc.record({ ...toMain, parcelId: id }).map(sealParcel),
    destination: fc.constant("voided"),
    itemId,
    items,
    loadout: items,
    maxMinted: items,
    position: fc.record({ x: coordinate, y: coordinate, z: coordinate }),
    moves: fc.array(
      fc.record({ from: id, to: id, itemId, quantity: count }, { requiredKeys: ["itemId", "quantity"] }),
      { maxLength: 3 },
    ),
    playerIds: fc.tuple(id, id),
    slot: fc.constant("weapon"),
    zoneType: fc.constant("WILDERNESS"),
    overflow: fc.constant("deliver"),
    data: fc.record({ charges: count }),
    inventory: items,
    equipment: fc.record({ weapon: fc.record({ itemId, quantity: count }) }),
    containers: fc.record({ bank: items }),
  };
  const fieldFor = (name, schema) => {
    if (name in plausible) return plausible[name];
    if (name.endsWith("Id")) return id;
    return schema.safeParse(1).success ? count : schema.safeParse(true).success ? fc.boolean() : text;
  };
  const wellFormed = fc.oneof(
    ...commandSchema.options.map(({ shape }) => {
      const fields = Object.fromEntries(Object.entries(shape).map(([name, schema]) => [name, fieldFor(name, schema)]));
      const requiredKeys = Object.keys(shape).filter((name) => !shape[name].safeParse(undefined).success);
      return fc.record({ ...fields, type: fc.constant(shape.type.value) }, { requiredKeys });
    }),
  );
  const junk = fc.oneof(
    fc.jsonValue({ stringUnit: "binary" }),
    fc.constantFrom("\udc00", "x".repeat(20_000), -1, 2 ** 53),
  );
  const damaged = fc
    .tuple(wellFormed, fc.nat(), fc.constantFrom("", "\ud800"), junk)
    .map(([command, index, suffix, value]) => {
      const fields = Object.keys(command);
      return { ...command, [fields[index % fields.length] + suffix]: value };
    });
  const anything = fc.oneof(junk, wellFormed, damaged);

  test("any JSON becomes a valid command or a short refusal, and either survives being stored", () => {
    const property = fc.property(anything, fc.constantFrom("game", "staff"), (raw, caller) => {
      const input = validateCommand(raw, caller);
      if (input.type === "rejected") expect(input.refusal.message).toMatch(/^\P{Surrogate}{1,300}$/u);
      else {
        expect(commandSchema.parse(input)).toEqual(input);
        expect(caller === "game" && input.type.startsWith("staff.")).toBe(false);
      }
      const stored = JSON.stringify(input);
      expect(JSON.stringify(JSON.parse(Buffer.from(stored).toString()))).toBe(stored);
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });

  test("the simulation answers whatever is admitted with a result of that command's shape", () => {
    const ran = new Set();
    const property = fc.property(fc.array(anything, { minLength: 20, maxLength: 40 }), (commands) => {
      const world = new TestWorld();
      world.bury();
      world.join({ arrows: 5, great_axe: 1 });
      for (const [index, result] of world.tick(commands).results.entries()) {
        if (result.code !== "invalid_command") ran.add(commands[index].type);
        expect((result.ok ? successSchemas[commands[index].type] : refusalSchema).parse(result)).toEqual(result);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
    expect(ran).toEqual(new Set(COMMAND_TYPES));
  });
});
