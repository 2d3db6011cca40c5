import type { Position } from "../world/position.ts";
import type { Area, CatalogIndex, ZoneType } from "./catalog.ts";

type Mapped = Pick<CatalogIndex, "areas">;

/** The smallest area that contains the position. */
export function areaAt({ areas }: Mapped, { x, z }: Pick<Position, "x" | "z">): Area | undefined {
  return areas.find(({ bounds }) => bounds.minX < x && x <= bounds.maxX && bounds.minZ < z && z <= bounds.maxZ);
}

/** Unmapped land is wilderness. */
export function zoneAt(catalog: Mapped, position: Pick<Position, "x" | "z">): ZoneType {
  return areaAt(catalog, position)?.zoneType ?? "WILDERNESS";
}
