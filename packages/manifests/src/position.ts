import type { Position } from "@sexton/protocol";
import { idSchema } from "@sexton/protocol";
import { clampPosition, isInBounds, positionAt } from "@sexton/sim";
import type { Field } from "./field.ts";
import { coordinate } from "./values.ts";

/** A position on the map. Height may be left out, since nothing but display depends on it. */
export function readPosition(
  field: Field | undefined,
  worldBounds: number,
  defaultLayer?: string,
): Position | undefined {
  if (!field?.asObject()) return undefined;
  const x = field.require("x")?.as(coordinate);
  const y = field.get("y")?.as(coordinate) ?? 0;
  const z = field.require("z")?.as(coordinate);
  if (x === undefined || z === undefined) return undefined;
  const position = clampPosition(positionAt(x, y, z, readLayer(field) ?? defaultLayer), worldBounds);
  if (!isInBounds({ x, y, z }, worldBounds))
    field.warn(`is off the map, so it is moved to ${JSON.stringify(position)}`);
  return position;
}

/** A number isn't taken for an id: games number their drawing layers, and a town put on one would stop being safe. */
export function readLayer(fields: Field): string | undefined {
  return fields.getIfValid("layer", (field) => (field.isText ? field.as(idSchema) : field.mustBe("an id in quotes")));
}
