import type { ZoneType } from "@sexton/protocol";
import { idSchema } from "@sexton/protocol";
import type { Area } from "@sexton/sim";
import { type Definition, Ids } from "./definitions.ts";
import type { Field } from "./field.ts";
import type { Documents } from "./files.ts";
import type { Placement } from "./nodes.ts";
import { readLayer } from "./position.ts";
import { resembles } from "./spelling.ts";
import { coordinate, flag } from "./values.ts";

const ARENA_ID = "duel_arena";
const AREA_FIELDS = ["bounds", "safeZone", "pvpEnabled"];
const side = coordinate.refine((size) => size > 0, "must be more than 0");

/** The areas, and the entries of their `resources` lists. */
export function readAreas(documents: Documents, worldBounds: number): { definitions: Area[]; placements: Placement[] } {
  const ids = new Ids("area", documents);
  const entries = documents.roots.flatMap((root) =>
    root.isObject || root.isList ? findAreas(root, ids) : (root.mustBe("an object of groups of areas") ?? []),
  );
  const definitions = entries.map((entry) => readArea(entry, worldBounds));
  const placements = entries.flatMap(({ fields }, index) =>
    (fields.get("resources")?.asObjects() ?? []).map((entry) => ({ entry, areaLayer: definitions[index]?.layer })),
  );
  return { definitions, placements };
}

/** Groups have any names and sit beside other data, so an area is known by its fields. */
function findAreas(field: Field, ids: Ids, key?: string): Definition[] {
  if (field.isList) return field.asList().flatMap((entry) => findAreas(entry, ids));
  if (AREA_FIELDS.some((name) => field.get(name))) {
    if (key === undefined || field.has("id")) return [ids.define(field)];
    if (!idSchema.safeParse(key).success) field.error("its key must be an id of 1 to 128 characters");
    return [ids.define(field, key)];
  }
  if (field.has("id")) return field.warn('has no "bounds", so it is skipped') ?? [];
  return field.keys().flatMap((name) => {
    const child = field.get(name);
    return child ? findAreas(child, ids, name) : [];
  });
}

function readArea({ id, name, fields }: Definition, worldBounds: number): Area {
  const bounds = readBounds(fields);
  const zoneType = zoneOf(id, fields);
  if (fields.has("deathCustodyPolicy")) {
    fields.warn(`its "deathCustodyPolicy" is ignored: a death here follows the rules for ${zoneType}`);
  }
  return place({ id, name, zoneType, bounds }, fields, worldBounds);
}

/** Puts an area on its layer, and checks that all of it is on the map. */
function place(area: Area, fields: Field, worldBounds: number): Area {
  const reach = Math.max(...Object.values(area.bounds).map(Math.abs));
  if (reach > worldBounds) {
    const cause = `reaches ${reach} from the origin, but positions stop at ${worldBounds}: raise "worldBounds" in rules.json`;
    fields.warn(cause, "areas past the world's bounds");
  }
  const layer = readLayer(fields);
  return layer === undefined ? area : { ...area, layer };
}

function readBounds(fields: Field): Area["bounds"] {
  const bounds = fields.require("bounds")?.asObject();
  const [minX, maxX] = readSpan(bounds, "minX", "maxX");
  const [minZ, maxZ] = readSpan(bounds, "minZ", "maxZ");
  return { minX, maxX, minZ, maxZ };
}

function zoneOf(id: string, fields: Field): ZoneType {
  const safe = fields.get("safeZone")?.as(flag);
  const pvp = fields.get("pvpEnabled")?.as(flag);
  if (id === ARENA_ID) return "DUEL_ARENA";
  if (resembles(id, ARENA_ID)) fields.warn(`isn't an arena, since only the id "${ARENA_ID}" makes one`);
  return safe && !pvp ? "SAFE_AREA" : "WILDERNESS";
}

function readSpan(bounds: Field | undefined, minKey: string, maxKey: string): [number, number] {
  const min = bounds?.require(minKey)?.as(coordinate);
  const max = bounds?.require(maxKey)?.as(coordinate);
  if (min === undefined || max === undefined) return [0, 0];
  if (min > max) bounds?.error(`${minKey}, ${min}, is more than ${maxKey}, ${max}`);
  if (min === max) bounds?.warn(`${minKey} equals ${maxKey}, so no position is in this area`);
  return [min, max];
}

export function readArenas({ roots }: Documents, worldBounds: number): Area[] {
  const entries = roots.flatMap((root) => (root.isObject ? root.require("arenas") : root)?.asObjects() ?? []);
  return entries.map((entry, index) => {
    const arena: Area = {
      id: `duel-arenas/${index + 1}`,
      name: `Duel arena ${index + 1}`,
      zoneType: "DUEL_ARENA",
      bounds: readArenaBounds(entry),
    };
    return place(arena, entry, worldBounds);
  });
}

function readArenaBounds(arena: Field): Area["bounds"] {
  if (arena.has("bounds") && !(arena.has("center") && arena.has("size"))) return readBounds(arena);
  const center = arena.require("center")?.asObject();
  const x = center?.require("x")?.as(coordinate) ?? 0;
  const z = center?.require("z")?.as(coordinate) ?? 0;
  const size = arena.get("size") ?? arena.error('"size" is missing, and there are no "bounds"');
  const half = (size?.as(side) ?? 0) / 2;
  return { minX: x - half, maxX: x + half, minZ: z - half, maxZ: z + half };
}
