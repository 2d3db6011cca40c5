import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "@sexton/protocol";
import { afterAll, expect, test } from "vitest";
import { readWorldsFile } from "./worlds-file.ts";

const dir = mkdtempSync(join(tmpdir(), "sexton-worlds-"));
const file = join(dir, "worlds.json");
afterAll(() => rmSync(dir, { recursive: true }));

const env = { SEXTON_STAFF_TOKEN: "the-usual-token", SOUTH_TOKEN: " the-new-token , the-old-token" };
const north = { id: "north", workerUrl: "http://north:4600", readerUrl: "http://north:4601" };
const south = { id: "south", workerUrl: "https://proxy/south/worker", readerUrl: "https://proxy/south/reader" };
const clean = JSON.stringify([north, { ...south, tokenVariable: "SOUTH_TOKEN" }], null, 2);

function read(content, variables = env) {
  writeFileSync(file, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return readWorldsFile(file, variables);
}

test.each([
  ["as it is", clean],
  ["with a byte order mark and CRLF", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
  ["in UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
  ["in big-endian UTF-16 with no mark", Buffer.from(clean, "utf16le").swap16()],
  ["with comments and a last comma", `// Live\n${clean.replace(/}\n]$/, "}, /* east soon */\n]")}`],
  ["with slashes and spaces after its addresses", clean.replace(/(4600|reader)"/g, '$1/ "')],
  ["with other capitals", clean.replace("workerUrl", "workerURL").replace("http://north", "HTTP://North")],
  ["with a null for the usual variable", clean.replace('"north",', '"north", "tokenVariable": null,')],
])("a worlds file saved %s gives each world with its token", (_, content) => {
  expect(read(content)).toEqual([
    { ...north, token: "the-usual-token" },
    { ...south, token: "the-new-token" },
  ]);
});

test("every mistake is named at once, with its line and its world", () => {
  const entries = [
    north,
    { id: "North", workerUrl: "http://north:4601/", readerUrl: "north:4601" },
    { id: "east side", workerUrl: "http://ann:secret@east", reader: "http://east", tokenVariable: "EAST_TOKEN" },
    { id: 4, workerUrl: "http://west", readerUrl: "http://west", tokenVariable: "a-pasted-token" },
    "south",
  ];
  const attempt = () => read(`[\n${entries.map((entry) => JSON.stringify(entry)).join(",\n")}]`);
  expect(attempt).toThrow(UserError);
  expect(attempt).toThrow(
    [
      '3: world "North": readerUrl must be an address such as http://10.0.0.1:4600',
      '3: world "North": id is the same as the id of world "north" on line 2',
      '3: world "North": workerUrl is the same as the readerUrl of world "north" on line 2',
      '4: world "east side": "reader" is not a key. The keys are id, workerUrl, readerUrl, tokenVariable',
      '4: world "east side": readerUrl is missing',
      '4: world "east side": id must be up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit',
      '4: world "east side": workerUrl can\'t hold a user or a password',
      '4: world "east side": its staff token is read from the variable EAST_TOKEN, which is not set',
      "5: entry 4: id must be text, in quotes",
      "5: entry 4: tokenVariable must be the name of a variable, such as NORTH_STAFF_TOKEN",
      "5: entry 4: readerUrl is the same as the workerUrl of entry 4 on line 5",
      "6: entry 5: it must look like",
    ].join(`\n  ${file}:`),
  );
});

test.each([
  ["", "must be a list of one world or more"],
  ["[]", "must be a list of one world or more"],
  [JSON.stringify({ worlds: [north] }), "must be a list of one world or more"],
  ["[".repeat(200_000), "must be a list of one world or more"],
  [clean.replace("},", "}"), "worlds.json:7: the worlds file is not JSON: comma expected"],
  [clean.replace('"id": "north",', '"id": "north", "id": "east",'), "id is given twice"],
  [" ".repeat(2 ** 20 + 1), "is larger than 1 MiB"],
])("a file that is no list of worlds is refused with the cause (%#)", (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test("a missing file, a folder and a missing token are each named", () => {
  expect(() => readWorldsFile(join(dir, "none.json"), env)).toThrow("none.json doesn't exist");
  expect(() => readWorldsFile(dir, env)).toThrow("is a folder");
  expect(() => read([north], {})).toThrow(/world "north".*SEXTON_STAFF_TOKEN, which is not set/);
});
