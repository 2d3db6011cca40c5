import type { Area } from "@sexton/sim";
import { and, between, eq, isNull, type SQL, type SQLWrapper } from "drizzle-orm";

export interface Region {
  bounds?: Area["bounds"];
  /** Null for what is on no layer. Left out, every layer counts. */
  layer?: string | null;
}

export function within(table: Record<"x" | "z" | "layer", SQLWrapper>, { bounds, layer }: Region): SQL | undefined {
  return and(
    bounds && and(between(table.x, bounds.minX, bounds.maxX), between(table.z, bounds.minZ, bounds.maxZ)),
    layer === undefined ? undefined : layer === null ? isNull(table.layer) : eq(table.layer, layer),
  );
}
