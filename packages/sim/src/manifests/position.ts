import { clampPosition, isInBounds, type Position } from "../world/position.ts";
import type { Field } from "./field.ts";
import { coordinate } from "./values.ts";

/** A position on the map. Height may be left out, since nothing but display depends on it. */
export function readPosition(field: Field | undefined): Position | undefined {
  if (!field?.asObject()) return undefined;
  const x = field.require("x")?.as(coordinate);
  const y = field.get("y")?.as(coordinate) ?? 0;
  const z = field.require("z")?.as(coordinate);
  if (x === undefined || z === undefined) return undefined;
  const position = clampPosition({ x, y, z });
  if (!isInBounds({ x, y, z })) field.warn(`is off the map, so it is moved to ${JSON.stringify(position)}`);
  return position;
}
