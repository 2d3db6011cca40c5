import { listGravestones, listLayers, listNodes, listPiles, readExtent, readPlayerName } from "@sexton/db/live";
import { z } from "zod";
import { question } from "../question.ts";

/** Of each kind. More would be neither readable nor quick to draw. */
const MOST_MARKERS = 500;

/** A game may make a layer for each instance, without end. */
const MOST_LAYERS = 200;

/** Those that have an area, or anything on them now. */
export const layers = question(z.void(), ({ db, catalog }) => {
  const mapped = catalog.areas.flatMap(({ layer }) => layer ?? []);
  const all = [...new Set([...mapped, ...listLayers(db, MOST_LAYERS + 1)])];
  return { rows: all.slice(0, MOST_LAYERS).sort(), more: all.length > MOST_LAYERS };
});

/** How far what is on a layer reaches, which may be well past the areas. */
export const extent = question(z.object({ layer: z.string().nullable() }), ({ db }, { layer }) =>
  readExtent(db, layer),
);

/** What is on one layer. Without `layer`, what is on none. */
export const markers = question(
  z.object({ minX: z.number(), maxX: z.number(), minZ: z.number(), maxZ: z.number(), layer: z.string().optional() }),
  ({ db, catalog }, { layer = null, ...bounds }) => {
    const gravestones = listGravestones(db, { bounds, layer }, MOST_MARKERS);
    const piles = listPiles(db, { bounds, layer }, MOST_MARKERS);
    const nodes = listNodes(db, { bounds, layer }, MOST_MARKERS);
    return {
      gravestones: {
        more: gravestones.nextCursor !== null,
        rows: gravestones.rows.map(({ gravestoneId, playerId, position, test }) => ({
          gravestoneId,
          test,
          position,
          playerName: readPlayerName(db, playerId),
        })),
      },
      piles: {
        more: piles.nextCursor !== null,
        rows: piles.rows.map(({ tileKey, x, z }) => ({ tileKey, position: { x, z, layer: layer ?? undefined } })),
      },
      nodes: {
        more: nodes.nextCursor !== null,
        rows: nodes.rows.map(({ nodeId, resourceId, position, respawnTick }) => ({
          nodeId,
          position,
          name: catalog.resources.get(resourceId)?.name ?? resourceId,
          depleted: respawnTick !== null,
        })),
      },
    };
  },
);
