import type { Area } from "@sexton/sim";
import { and, between, type SQL } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";

export function within({ x, z }: Record<"x" | "z", SQLiteColumn>, bounds: Area["bounds"] | undefined): SQL | undefined {
  return bounds && and(between(x, bounds.minX, bounds.maxX), between(z, bounds.minZ, bounds.maxZ));
}
