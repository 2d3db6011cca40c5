import { expect, test } from "vitest";
import { tinyCatalog } from "../testing/index.ts";
import { indexCatalog } from "./catalog.ts";
import { zoneAt } from "./zones.ts";

test.each([
  ["the smallest area that contains a position decides", 70, 70, "DUEL_ARENA"],
  ["an area includes its upper edges", 100, 100, "SAFE_AREA"],
  ["an area excludes its lower edge on x", -100, 0, "WILDERNESS"],
  ["an area excludes its lower edge on z", 70, 50, "SAFE_AREA"],
  ["unmapped land is wilderness", 5000, 5000, "WILDERNESS"],
])("%s", (_rule, x, z, zone) => expect(zoneAt(indexCatalog(tinyCatalog()), { x, z })).toBe(zone));
