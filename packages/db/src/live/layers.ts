import type { Area } from "@sexton/sim";
import type { Db } from "@sexton/sqlite";
import { sql } from "drizzle-orm";
import { deaths, gravestones, groundStacks, nodes } from "../schema/index.ts";
import { IS_GRAVESTONES_DEATH, IS_STANDING } from "../world/gravestones.ts";
import { readPositions } from "../world/positions.ts";

/** The first `most` layers, by name, that have an online player, a gravestone, a pile or a node. */
export function listLayers(db: Db, most: number): string[] {
  const rows = db.all<{ layer: string }>(sql`
    select layer from ${gravestones} cross join ${deaths} on ${IS_GRAVESTONES_DEATH} where layer is not null and ${IS_STANDING}
    union select layer from ${groundStacks} where layer is not null
    union select layer from ${nodes} where layer is not null
    order by layer limit ${most}`);
  const ofPlayers = [...readPositions(db).values()].flatMap(({ layer }) => layer ?? []);
  return [...new Set([...rows.map(({ layer }) => layer), ...ofPlayers])].sort().slice(0, most);
}

/** The box that holds every gravestone, pile and node of a layer. Null if it has none. */
export function readExtent(db: Db, layer: string | null): Area["bounds"] | null {
  const box = db.get<Area["bounds"] & { things: number }>(sql`
    select count(*) as things, min(x) as minX, max(x) as maxX, min(z) as minZ, max(z) as maxZ from (
      select x, z from ${gravestones} cross join ${deaths} on ${IS_GRAVESTONES_DEATH} where layer is ${layer} and ${IS_STANDING}
      union all select tile_x + 0.5, tile_z + 0.5 from ${groundStacks} where layer is ${layer}
      union all select x, z from ${nodes} where layer is ${layer})`);
  const { things, ...bounds } = box;
  return things === 0 ? null : bounds;
}
