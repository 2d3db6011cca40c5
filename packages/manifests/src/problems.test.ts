import { describe, expect, test } from "vitest";
import { errorsIn, load, read } from "./fixtures.ts";
import { MAX_MANIFEST_BYTES, MAX_VALUES } from "./limits.ts";

const CLEAN = '[\n  {"id": "epee", "name": "Duellist’s épée", "value": 1500, "stackable": true}\n]\n';
const loadItems = (content) => load({ "items.json": content });
const errorsOfItems = (content) => errorsIn({ "items.json": content });

describe("files as people save them", () => {
  test.each([
    ["a byte order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["UTF-16 with no mark", Buffer.from(CLEAN, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16()],
    ["comments and trailing commas", `// blades\n${CLEAN.replace("}", ", /* new */},")}`],
  ])("a file with %s loads like a clean one", (_, content) => {
    expect(loadItems(content)).toEqual(loadItems(CLEAN));
  });

  test("Windows-1252 loads with its accents and apostrophes, and a warning", () => {
    const { items, warnings } = loadItems(Buffer.from(CLEAN.replace("’", "\x92"), "latin1"));
    expect(items).toEqual(loadItems(CLEAN).items);
    expect(warnings).toEqual([expect.stringMatching(/^items\.json:2: .*Windows-1252/)]);
  });

  test("a quoted number or boolean, or an unquoted id, loads with a warning", () => {
    const { items, warnings } = loadItems([{ id: 4151, value: " 1.5e3", stackable: "TRUE", tradeable: "false" }]);
    expect(items).toEqual([{ id: "4151", name: "4151", value: 1500, stackable: true, tradeable: false }]);
    expect(warnings).toHaveLength(4);
  });

  test("a quoted rule that must be whole loads with a warning", () => {
    expect(load({ "rules.json": { maxPileSize: "5" } })).toMatchObject({
      rules: { maxPileSize: 5 },
      warnings: [expect.stringContaining("should not be in quotes")],
    });
  });

  test.each(["1,500", "1.500", "1 500", "15k", "", "0x10"])("the value %j is refused, not guessed at", (value) => {
    expect(errorsOfItems([{ id: "a", value }])).toEqual([expect.stringContaining(`not ${JSON.stringify(value)}`)]);
  });

  test.each(["tradable", "Tradeable", "trade_able"])("the field %s warns", (key) => {
    expect(loadItems([{ id: "a", [key]: false }]).warnings).toEqual([
      `items.json:1: a.${key}: is ignored; did you mean "tradeable"?`,
    ]);
  });

  test("one habit all through a file doesn't bury other warnings", () => {
    const items = Array.from({ length: 100 }, (_, index) => ({ id: `item_${index}`, value: "1" }));
    const { warnings } = loadItems([...items, { id: "belt", equipSlot: "waist" }]);
    expect(warnings.slice(20)).toEqual([
      expect.stringContaining("waist"),
      "…and 80 more misquoted values in items.json",
    ]);
  });
});

describe("errors", () => {
  test.each([
    [CLEAN.replace('"id"', "“id”"), /:2: .*column 4.*curly quotes/],
    [CLEAN.replace('"id"', "'id'"), /:2: .*double quotes/],
    [CLEAN.replace('"id"', "id"), /:2: .*need double quotes/],
    [CLEAN.replace(" 1500", "\u00a01500"), /:2: .*invisible character U\+00A0/],
    [CLEAN.replace("1500", "1,500"), /:2: .*a comma inside a number/],
    [CLEAN.replace("1500", "0150"), /:2: .*can't start with 0/],
    [CLEAN.replace("true", "True"), /:2: .*lower case/],
    [CLEAN.replace("1500,", "1500"), /:2: .*comma is missing/],
    [CLEAN.replace("]", ""), /ends early/],
    [`\`\`\`json\n${CLEAN}`, /:1: .*Markdown fences/],
    [`<<<<<<< HEAD\n${CLEAN}`, /:1: .*merge conflict/],
    ['{"id": "a"}\n{"id": "b"}', /:2: .*holds one value/],
    [" \n", /the file is empty/],
    [Buffer.from(`\ufeff${CLEAN}`, "utf16le").subarray(0, 9), /UTF-16 but is damaged/],
    ["PK\u0003\u0004", /zip archive/],
  ])("broken JSON gets one message, which names the cause: %#", (content, cause) => {
    expect(errorsOfItems(content)).toEqual([expect.stringMatching(cause)]);
  });

  test("one run reports every error, with its file, line and entry", () => {
    const errors = errorsIn({
      "items/a.json": '[\n{"id": "axe",\n "value": -5},\n{"name": "Nameless", "stackable": 3}\n]',
      "items/b.json": '[\n{"id": "axe"}, 7]',
      "npcs.json": "[{]",
    });
    expect(errors).toEqual([
      expect.stringMatching(/^npcs\.json:1: broken JSON/),
      "items/b.json:2: [1]: must be an object, not 7",
      "items/a.json:3: axe.value: must be 0 or more, not -5",
      'items/a.json:4: [1]: "id" is missing',
      "items/a.json:4: [1].stackable: must be true or false, not 3",
      'items/b.json:2: axe: duplicate item id "axe", first defined at items/a.json:2',
    ]);
  });

  test("a key given two values is an error only if Sexton reads it", () => {
    expect(errorsOfItems('{"id": "a", "value": 1,\n"value": 2}')).toEqual([
      "items.json:2: a.value: is a duplicate of the key on line 1; keep one of them",
    ]);
    expect(errorsOfItems('{"id": "a", "_comment": "one", "_comment": "two", "value": 1, "value": 1}')).toEqual([]);
  });

  test("a broken items file doesn't make every drop look undefined", () => {
    const report = read({ "items.json": "[", "npcs.json": [{ id: "imp", drops: [{ itemId: "ore" }] }] });
    expect(report).toMatchObject({ ok: false, warnings: [] });
  });

  test("a message can't carry a terminal's control codes", () => {
    expect(errorsOfItems([{ id: "a\u001b[2J\n", value: -1 }])).toEqual([
      expect.stringContaining("a<U+001B>[2J<U+000A>"),
    ]);
  });
});

describe("limits", () => {
  test.each(["[", '{"a":'])("nesting %s a million deep is refused", (opener) => {
    expect(errorsOfItems(opener.repeat(1_000_000))).toEqual([expect.stringContaining("nested more than 64 levels")]);
  });

  test("too many bytes are refused, naming the largest file", () => {
    expect(errorsIn({ "npcs.json": new Uint8Array(MAX_MANIFEST_BYTES) })).toEqual([
      expect.stringMatching(/^npcs\.json: .*over the limit of 64 MiB/),
    ]);
  });

  test("too many values are refused, once", () => {
    expect(errorsOfItems(`[${"0,".repeat(MAX_VALUES)}]`)).toEqual([expect.stringContaining("over 3000000 values")]);
  });
});
