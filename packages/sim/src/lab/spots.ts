// Where to stand for a death to count as being in a given area or zone.

import type { Position, ZoneType } from "@sexton/protocol";
import type { Area, CatalogIndex } from "../catalog/catalog.ts";
import { areaAt, zoneAt } from "../catalog/zones.ts";
import { positionAt, within } from "../world/position.ts";

type Mapped = Pick<CatalogIndex, "areas" | "rules">;

/** A spot near the middle of the area. Undefined if smaller areas cover all of it. */
export function spotInArea(catalog: Mapped, area: Area): Position | undefined {
  const { minX, maxX, minZ, maxZ } = area.bounds;
  const others = catalog.areas.map(({ bounds }) => bounds);
  const xs = middles(
    minX,
    maxX,
    others.flatMap((bounds) => [bounds.minX, bounds.maxX]),
  );
  const zs = middles(
    minZ,
    maxZ,
    others.flatMap((bounds) => [bounds.minZ, bounds.maxZ]),
  );
  for (const x of xs) {
    for (const z of zs) {
      const spot = within({ catalog }, positionAt(x, catalog.rules.respawnPosition.y, z, area.layer));
      if (areaAt(catalog, spot)?.id === area.id) return spot;
    }
  }
  return undefined;
}

/** The respawn point if it is in such a zone, else a spot in the largest area that is. Undefined if none is. */
export function spotInZone(catalog: Mapped, zoneType: ZoneType): Position | undefined {
  if (zoneAt(catalog, catalog.rules.respawnPosition) === zoneType) return catalog.rules.respawnPosition;
  for (const area of catalog.areas.toReversed()) {
    const spot = area.zoneType === zoneType && spotInArea(catalog, area);
    if (spot) return spot;
  }
  const eastEdge = catalog.areas.reduce((edge, { bounds }) => Math.max(edge, bounds.maxX), 0);
  const unmapped = within({ catalog }, { ...catalog.rules.respawnPosition, x: Math.ceil(eastEdge) + 10 });
  return zoneAt(catalog, unmapped) === zoneType ? unmapped : undefined;
}

/** The middle of the range, then that of each strip that `edges` cut it into. Whole numbers where there is room. */
function middles(min: number, max: number, edges: number[]): number[] {
  const middle = (from: number, to: number) => (to - from >= 2 ? Math.round((from + to) / 2) : (from + to) / 2);
  const cuts = [...new Set(edges.filter((edge) => min < edge && edge < max)), max].sort((a, b) => a - b);
  return [middle(min, max), ...cuts.map((cut, index) => middle(cuts[index - 1] ?? min, cut))];
}
