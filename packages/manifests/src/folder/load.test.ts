import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { EQUIPMENT_SLOTS, UserError } from "@sexton/protocol";
import { indexCatalog, zoneAt } from "@sexton/sim";
import { expect, onTestFinished, test } from "vitest";
import { MAX_MANIFEST_BYTES } from "../limits.ts";
import { loadManifests } from "./index.ts";
import { MAX_SUBFOLDER_DEPTH } from "./subfolders.ts";

function folderOf(files) {
  const dir = mkdtempSync(join(tmpdir(), "sexton-manifests-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}

test("the bundled world loads with no warnings, and has every zone and slot", () => {
  const { catalog, warnings } = loadManifests(fileURLToPath(new URL("../../../../world", import.meta.url)));
  expect(warnings).toEqual([]);
  expect(new Set(catalog.items.flatMap((item) => item.equipSlot ?? []))).toEqual(new Set([...EQUIPMENT_SLOTS, "2h"]));
  const zones = [0, 50, 150].map((x) => zoneAt(indexCatalog(catalog), { x, z: x === 50 ? 100 : 0 }));
  expect(zones).toEqual(["SAFE_AREA", "DUEL_ARENA", "WILDERNESS"]);
});

test("every error is in the one that is thrown", () => {
  const dir = folderOf({ "Items/a.json": '{"id": "a", "value": -1}', "npcs.json": "[" });
  expect(() => loadManifests(dir)).toThrow(UserError);
  expect(() => loadManifests(dir)).toThrow(/npcs\.json:1: broken JSON.*\n.*Items\/a\.json:1: a\.value/);
});

test("a path that isn't a folder of plain files says what it is", () => {
  const dir = folderOf({ "items.json/readme": "" });
  expect(() => loadManifests(join(dir, "nowhere"))).toThrow("it doesn't exist");
  expect(() => loadManifests(join(dir, "items.json/readme"))).toThrow("it is a file; give the folder");
  expect(() => loadManifests(dir)).toThrow("it isn't a plain file");
});

test("a huge file is refused unread if it is a manifest, and ignored if it isn't", () => {
  const dir = folderOf({ "items.json": '{"id": "a"}', "terrain.json": "" });
  // Sparse, and larger than Node can read into one buffer.
  const inflate = (name) => truncateSync(join(dir, name), 40 * MAX_MANIFEST_BYTES);
  inflate("terrain.json");
  expect(loadManifests(dir).counts.items).toBe(1);
  inflate("items.json");
  expect(() => loadManifests(dir)).toThrow("over the limit of 64 MiB");
});

const stackable = (id) => JSON.stringify({ id, stackable: true });

function itemsAndSkips(dir) {
  const { catalog, warnings } = loadManifests(dir);
  return { ids: catalog.items.map(({ id }) => id), skips: warnings.filter((line) => line.includes("skipped")) };
}

test("subfolders of items/ are read down to the limit, apart from hidden ones", () => {
  const deepest = `items/${"d/".repeat(MAX_SUBFOLDER_DEPTH)}`;
  const dir = folderOf({
    "items/a.json": stackable("a"),
    "items/.git/hidden.json": stackable("hidden"),
    [`${deepest}b.json`]: stackable("b"),
    [`${deepest}d/c.json`]: stackable("c"),
  });
  expect(itemsAndSkips(dir)).toEqual({
    ids: ["a", "b"],
    skips: [expect.stringContaining("more than 8 subfolders deep")],
  });
});

test("a linked subfolder is read once, and a link that leads back up is not followed", () => {
  const dir = folderOf({
    "items/a.json": stackable("a"),
    "shared/b.json": stackable("b"),
    "npcs.json": '{"id": "imp"}',
  });
  const links = {
    "items/one": "../shared",
    "items/two": "../shared",
    "items/up": "..",
    "shared/here": ".",
    "shared/top": "..",
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(dir, path));
  expect(itemsAndSkips(dir)).toEqual({
    ids: ["a", "b"],
    skips: Array(3).fill(expect.stringContaining("links to a folder that holds it")),
  });
});

test("a file in a subfolder that is missing, a loop or huge is only a warning", () => {
  const dir = folderOf({ "items.json": stackable("a"), "items/old/huge.json": "", "items/old/z.json": stackable("z") });
  truncateSync(join(dir, "items/old/huge.json"), 40 * MAX_MANIFEST_BYTES);
  symlinkSync("nowhere", join(dir, "items/old/gone.json"));
  symlinkSync("loop.json", join(dir, "items/old/loop.json"));
  expect(itemsAndSkips(dir)).toEqual({
    ids: ["a", "z"],
    skips: ["doesn't exist", "over the limit", "form a loop"].map((cause) => expect.stringContaining(cause)),
  });
});
