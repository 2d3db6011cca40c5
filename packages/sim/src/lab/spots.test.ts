import { ZONE_TYPES } from "@sexton/protocol";
import { expect, test } from "vitest";
import { indexCatalog } from "../catalog/catalog.ts";
import { areaAt, zoneAt } from "../catalog/zones.ts";
import { area, tinyCatalog } from "../testing/index.ts";
import { spotInArea, spotInZone } from "./spots.ts";

const town = area("town", "SAFE_AREA", [-50, 50, -50, 50]);
const mapOf = (...areas) => indexCatalog(tinyCatalog({ areas }));

test.each(ZONE_TYPES)("a spot is found in a %s", (zoneType) => {
  const catalog = indexCatalog(tinyCatalog());
  expect(zoneAt(catalog, spotInZone(catalog, zoneType))).toBe(zoneType);
});

test("a spot in an area avoids a smaller area that covers its middle", () => {
  const catalog = mapOf(town, area("pit", "DUEL_ARENA", [-49, 50, -49, 50]));
  expect(areaAt(catalog, spotInArea(catalog, town))).toEqual(town);
});

test("a map with no wilderness has one in its unmapped land, but a missing arena can't be found", () => {
  const catalog = mapOf(town);
  expect(areaAt(catalog, spotInZone(catalog, "WILDERNESS"))).toBeUndefined();
  expect(spotInZone(catalog, "DUEL_ARENA")).toBeUndefined();
});
