import type { Spot, ZoneType } from "@sexton/protocol";
import type { Area, CatalogIndex } from "./catalog.ts";

type Mapped = Pick<CatalogIndex, "areas">;

/** The smallest area that contains the position, with those of its own layer ahead of the rest. */
export function areaAt({ areas }: Mapped, { x, z, layer }: Spot): Area | undefined {
  return areas.find(
    ({ bounds, layer: only }) =>
      bounds.minX < x &&
      x <= bounds.maxX &&
      bounds.minZ < z &&
      z <= bounds.maxZ &&
      (only === undefined || only === layer),
  );
}

/** Unmapped land is wilderness. */
export function zoneAt(catalog: Mapped, position: Spot): ZoneType {
  return areaAt(catalog, position)?.zoneType ?? "WILDERNESS";
}
